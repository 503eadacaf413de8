//! How many instances each series solves within a given time each.

use std::collections::BTreeMap;

use anyhow::Result;
use plotters::prelude::*;

use super::Plot;
use super::canvas::{self, COLOURS, LEGEND_CHARS};
use crate::report::runs::Runs;
use crate::report::study::Study;
use crate::report::units::{self, clip};

/// A curve keeps a point once it has moved by this fraction of the plot, which is about a pixel.
const RESOLUTION: f64 = 1.0 / 600.0;
/// Up to this many instances, each gets a dot.
const DOTTED: usize = 60;

/// The times of each series that attempted anything. Its name says how much, because series that
/// serve different families do not attempt the same instances.
fn curves(study: &Study, runs: &Runs) -> Vec<(String, Vec<f32>)> {
    let mut by_series = BTreeMap::<_, (u64, Vec<f32>)>::new();
    runs.each_instance(|instance| {
        for standing in instance {
            let (attempted, times) = by_series.entry(standing.series()).or_default();
            *attempted += 1;
            times.extend(standing.solved_ms().map(|ms| ms as f32));
        }
    });
    let named = |(series, (attempted, times)): (usize, (u64, Vec<f32>))| {
        let label = clip(study.label(series), LEGEND_CHARS);
        let [solved, attempted] = [times.len() as u64, attempted].map(units::count);
        (format!("{label}: {solved} of {attempted}"), times)
    };
    by_series.into_iter().map(named).collect()
}

pub(super) fn draw(study: &Study, runs: &Runs) -> Result<Option<Plot>> {
    let mut curves = curves(study, runs);
    let mut caption = "Each variant's solved instances, quickest first. \
                       Lower is faster, and further right solves more."
        .to_owned();
    if curves.len() > COLOURS.len() {
        caption += &format!(
            " Only the first {} of {} variants are drawn.",
            COLOURS.len(),
            curves.len()
        );
        curves.truncate(COLOURS.len());
    }
    let most = curves
        .iter()
        .map(|(_, times)| times.len())
        .max()
        .unwrap_or(0);
    if most == 0 {
        return Ok(None);
    }
    for (_, times) in &mut curves {
        times.sort_unstable_by(f32::total_cmp);
    }
    let ends = curves
        .iter()
        .flat_map(|(_, times)| [times.first(), times.last()]);
    let decades = canvas::decades(ends.flatten().map(|&ms| ms.into()));
    let names: Vec<_> = curves.iter().map(|(name, _)| name.clone()).collect();

    let svg = canvas::svg_with_legend(&names, |area| {
        let mut chart =
            canvas::frame(area).build_cartesian_2d(0..most + most.div_ceil(50), decades.clone())?;
        canvas::mesh(&mut chart)
            .x_desc("instances solved")
            .x_labels(8)
            .x_label_formatter(&|&count| units::count(count as u64))
            .y_desc("time for one instance")
            .y_labels(canvas::decade_count(&decades))
            .y_label_formatter(&canvas::decade_label)
            .draw()?;
        for ((_, times), colour) in curves.iter().zip(COLOURS) {
            let points = thin(times, most as f64, decades.end - decades.start);
            let dotted = if most <= DOTTED {
                0
            } else {
                points.len().saturating_sub(1)
            };
            let dots = points[dotted..]
                .iter()
                .map(|&at| Circle::new(at, 3, colour.filled()));
            chart.draw_series(dots)?;
            chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
        }
        Ok(())
    })?;
    let name = "cactus".to_owned();
    Ok(Some(Plot { name, svg, caption }))
}

/// The points of a curve that can be told apart in a plot of this width and height.
fn thin(times: &[f32], width: f64, height: f64) -> Vec<(usize, f64)> {
    let mut points: Vec<(usize, f64)> = Vec::new();
    for (count, ms) in (1..).zip(times) {
        let y = f64::from(ms.log10());
        let moved = |last: &(usize, f64)| (count - last.0) as f64 / width + (y - last.1) / height;
        if count == times.len() || points.last().is_none_or(|last| moved(last) >= RESOLUTION) {
            points.push((count, y));
        }
    }
    points
}
