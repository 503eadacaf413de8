//! How many instances each series decides within a given effort each.

use anyhow::Result;
use plotters::prelude::*;

use super::Plot;
use super::canvas::{self, COLOURS};
use super::tex::{Axis, Picture};
use crate::report::comparison::Comparison;
use crate::report::output::Files;
use crate::report::stats::ranking::Record;
use crate::report::text::units::{self, decimal};
use crate::results::guard;

/// Up to this many instances, each gets a dot.
const DOTTED: usize = 60;

/// Each series with its efforts, the least first, in the order of the ranking.
fn curves(comparison: &Comparison) -> Vec<(usize, Vec<f32>)> {
    let curve = |series| {
        let efforts = comparison
            .scores
            .of(series, None)
            .filter_map(|mark| mark.effort());
        let mut efforts = Vec::from_iter(efforts.map(|effort| effort as f32));
        efforts.sort_unstable_by(f32::total_cmp);
        (series, efforts)
    };
    comparison.order().into_iter().map(curve).collect()
}

/// Says how many instances it attempted, because series that serve different families differ in that.
fn legend(comparison: &Comparison, series: usize) -> String {
    let record = Record::new(&comparison.scores, series, None);
    let proofs = match record.unsolvable {
        0 => String::new(),
        proofs => format!(" + {} unsolvable", units::count(proofs)),
    };
    let [solved, attempted] = [record.solved, record.attempted].map(units::count);
    let label = comparison.study.label(series);
    format!("{label}: {solved} solved{proofs} of {attempted}")
}

pub(super) fn draw(comparison: &Comparison, files: &mut Files) -> Result<Option<Plot>> {
    let (study, measure) = (&comparison.study, comparison.tests.measure);
    let mut curves = curves(comparison);
    // The legend names those that decide nothing too, but they must not crowd out the others.
    tiny_sort::stable::sort_by_key(&mut curves, |(_, efforts)| efforts.is_empty());
    let Some(most @ 1..) = curves.iter().map(|(_, efforts)| efforts.len()).max() else {
        return Ok(None);
    };
    let records = curves.iter().flat_map(|(series, efforts)| {
        let label = guard(study.label(*series));
        (1u64..).zip(efforts).map(move |(count, &effort)| {
            [
                label.to_string(),
                count.to_string(),
                decimal(f64::from(effort)),
            ]
        })
    });
    files.add_records(
        "plots/cactus.csv",
        ["variant", "instances", measure.unit()],
        records,
    );

    let counted = match study.verb() {
        "solve" => "instances solved",
        _ => "instances solved or proved unsolvable",
    };
    let caption = format!(
        "Each variant's {counted}, quickest first. Lower is faster, and further right is more.{}",
        canvas::keep_coloured(&mut curves)
    );
    let ends = (curves.iter()).flat_map(|(_, efforts)| [efforts.first(), efforts.last()]);
    let decades = canvas::decades(ends.flatten().map(|&effort| effort.into()));
    let lines = curves.iter().map(|(_, efforts)| {
        let points = (1u32..)
            .zip(efforts)
            .map(|(count, it)| (count.into(), it.log10().into()));
        canvas::thin(points, most as f64, decades.end - decades.start)
    });
    let lines = Vec::from_iter(lines);

    let title = canvas::tex_title(measure);
    let mut picture = Picture::new([Axis::Linear(counted), Axis::Logarithmic(&title)], "xmin=0");
    let style = if most <= DOTTED {
        "thick, mark=*, mark size=1pt"
    } else {
        "thick"
    };
    for (entry, (line, (series, _))) in lines.iter().zip(&curves).enumerate() {
        let points = line.iter().map(|&(count, y)| (count, 10f64.powf(y)));
        picture.add(Some(entry), style, points, Some(study.label(*series)));
    }
    picture.write("cactus", files);

    let names = curves.iter().map(|&(series, _)| legend(comparison, series));
    canvas::with_legend(files, "cactus", names.collect(), caption, |area| {
        let mut chart =
            canvas::frame(area).build_cartesian_2d(0..most + most.div_ceil(50), decades.clone())?;
        canvas::mesh(&mut chart)
            .x_desc(counted)
            .x_labels(canvas::label_count(area))
            .x_label_formatter(&|&count| units::count(count as u64))
            .y_desc(format!("{} for one instance", measure.noun()))
            .y_labels(canvas::decade_count(&decades))
            .y_label_formatter(&canvas::decade_label(measure))
            .draw()?;
        for (line, colour) in lines.iter().zip(COLOURS) {
            let points = Vec::from_iter(line.iter().map(|&(count, y)| (count as usize, y)));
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
    })
    .map(Some)
}
