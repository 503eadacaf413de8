//! One series' time against another's, a point an instance, on logarithmic axes.

use anyhow::Result;
use plotters::prelude::*;
use rustc_hash::FxHashSet;

use super::Plot;
use super::canvas::{self, AXIS, COLOURS, FONT};
use crate::report::pairs::Pair;
use crate::report::runs::Runs;
use crate::report::study::Study;
use crate::report::units::{clip, count};

/// Every pair of five variants. With [`MOST_POINTS`], this holds the plots to about 1.4 MB.
const MOST_PLOTS: usize = 10;
/// The first instances, a fair sample, are all drawn and show where the mass lies.
const SAMPLE: usize = 1000;
/// Later ones are drawn only where there is no point yet, so that outliers are not lost.
const MOST_POINTS: usize = 1500;
/// How finely "no point yet" is judged.
const CELLS_A_DECADE: f64 = 6.0;
/// How far beyond the last decade the unsolved instances stand, as a share of the axis.
const UNSOLVED_GAP: f64 = 0.06;
const AXIS_CHARS: usize = 44;

/// Times as exponents of ten; `None` where the instance was not solved.
type Point = [Option<f64>; 2];

#[derive(Default)]
struct Cloud {
    points: Vec<Point>,
    occupied: FxHashSet<[Option<i32>; 2]>,
    instances: u64,
}

impl Cloud {
    fn add(&mut self, times: [Option<f64>; 2]) {
        if times == [None; 2] {
            return;
        }
        self.instances += 1;
        if self.points.len() < MOST_POINTS {
            let point = times.map(|ms| ms.map(f64::log10));
            let cell = point.map(|at| at.map(|at| (at * CELLS_A_DECADE).floor() as i32));
            if self.occupied.insert(cell) || self.points.len() < SAMPLE {
                self.points.push(point);
            }
        }
    }
}

pub(super) fn draw(study: &Study, runs: &Runs, pairs: &[Pair]) -> Result<Vec<Plot>> {
    let with_points = pairs
        .iter()
        .filter(|pair| pair.ratio.is_some() || pair.only != [0, 0]);
    let first = with_points.take(MOST_PLOTS);
    let mut clouds: Vec<_> = first.map(|pair| (pair, Cloud::default())).collect();
    runs.each_instance(|instance| {
        for (pair, cloud) in &mut clouds {
            let standing = |series| instance.iter().find(|it| it.series() == series);
            if let [Some(first), Some(second)] = pair.series.map(standing) {
                cloud.add([first.solved_ms(), second.solved_ms()]);
            }
        }
    });
    let plot = |(pair, cloud): &(&Pair, Cloud)| {
        let mut caption = pair.sentence(study);
        let drawn = cloud.points.len() as u64;
        if drawn < cloud.instances {
            let (drawn, all) = (count(drawn), count(cloud.instances));
            caption += &format!(" Drawn: {drawn} of {all}, a sample and its outliers.");
        }
        let svg = draw_cloud(&cloud.points, pair.labels(study))?;
        let name = pair.stem.clone();
        Ok(Plot { name, svg, caption })
    };
    clouds.iter().map(plot).collect()
}

fn draw_cloud(points: &[Point], labels: [&str; 2]) -> Result<String> {
    let times = points.iter().flatten().flatten();
    let decades = canvas::decades(times.map(|&exponent| 10f64.powf(exponent)));
    let (low, high) = (decades.start, decades.end);
    let gap = ((high - low) * UNSOLVED_GAP).min(0.6);
    let (unsolved, end) = (high + gap, high + 1.5 * gap);
    canvas::svg((480, 450), |area| {
        let mut chart = canvas::frame(area).build_cartesian_2d(low..end, low..end)?;
        canvas::mesh(&mut chart)
            .x_desc(clip(labels[0], AXIS_CHARS))
            .x_labels(canvas::decade_count(&decades).min(7))
            .x_label_formatter(&canvas::decade_label)
            .y_desc(clip(labels[1], AXIS_CHARS))
            .y_labels(canvas::decade_count(&decades))
            .y_label_formatter(&canvas::decade_label)
            .draw()?;
        chart.draw_series(LineSeries::new([(low, low), (high, high)], AXIS))?;
        let border = [(low, unsolved), (unsolved, unsolved), (unsolved, low)];
        chart.draw_series(LineSeries::new(border, COLOURS[1].mix(0.35)))?;
        let note = FONT.into_font().resize(13.0).color(&COLOURS[1]);
        let corner = EmptyElement::at((low, unsolved)) + Text::new("not solved", (4, -16), note);
        chart.plotting_area().draw(&corner)?;
        chart.draw_series(points.iter().map(|point| {
            let colour = COLOURS[usize::from(point.contains(&None))];
            let [x, y] = point.map(|at| at.unwrap_or(unsolved));
            Circle::new((x, y), 3, colour.mix(0.5).filled())
        }))?;
        Ok(())
    })
}
