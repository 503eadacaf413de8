//! Speed-up by thread count, for variants that were run with several.

use std::collections::BTreeMap;

use anyhow::Result;
use plotters::prelude::*;

use super::Plot;
use super::canvas::{self, AXIS, COLOURS, LEGEND_CHARS};
use crate::report::pairs::Pair;
use crate::report::ratio::Ratio;
use crate::report::study::Study;
use crate::report::units::{clip, counted, figure};

/// A variant's speed at each higher thread count, against its speed at the lowest.
struct Curve<'a> {
    algo: &'a str,
    base_threads: usize,
    ratios: BTreeMap<usize, Ratio>,
}

fn curves<'a>(study: &'a Study, pairs: &[Pair]) -> Vec<Curve<'a>> {
    let mut bases = BTreeMap::new();
    for (number, series) in study.series.iter().enumerate() {
        let base = bases.entry((&series.algo, &series.goal)).or_insert(number);
        if series.threads < study.series[*base].threads {
            *base = number;
        }
    }
    let curve = |number: usize| {
        let base = &study.series[number];
        let point = |pair: &Pair| {
            let side = pair.series.iter().position(|&series| series == number)?;
            let other = &study.series[pair.series[1 - side]];
            let ratio = if side == 0 {
                pair.ratio?.inverse()
            } else {
                pair.ratio?
            };
            let alike = other.algo == base.algo && other.goal == base.goal;
            (alike && other.threads > base.threads).then_some((other.threads, ratio))
        };
        Curve {
            algo: &base.algo,
            base_threads: base.threads,
            ratios: pairs.iter().filter_map(point).collect(),
        }
    };
    let all = bases.into_values().map(curve);
    all.filter(|curve| !curve.ratios.is_empty()).collect()
}

pub(super) fn draw(study: &Study, pairs: &[Pair]) -> Result<Option<Plot>> {
    let mut curves = curves(study, pairs);
    let mut caption = "Speed-up over the fewest threads, with 95% intervals. \
                       The grey line is linear speed-up."
        .to_owned();
    if curves.len() > COLOURS.len() {
        caption += &format!(
            " Only {} of {} variants are drawn.",
            COLOURS.len(),
            curves.len()
        );
        curves.truncate(COLOURS.len());
    }
    let Some(fewest) = curves.iter().map(|curve| curve.base_threads).min() else {
        return Ok(None);
    };
    let (mut most, mut top) = (fewest, 1.0f64);
    for curve in &curves {
        for (&threads, ratio) in &curve.ratios {
            most = most.max(threads);
            top = top.max(
                ratio
                    .interval
                    .map_or(ratio.mean, |(_, high)| high.min(2.0 * ratio.mean)),
            );
            let (speedup, threads) = (figure(ratio.mean), counted(threads as u64, "thread"));
            caption += &format!(
                " {}: {speedup}× on {threads}.",
                clip(curve.algo, LEGEND_CHARS)
            );
        }
    }
    let linear = most as f64 / fewest as f64;
    let names: Vec<_> = curves
        .iter()
        .map(|curve| clip(curve.algo, LEGEND_CHARS))
        .collect();
    let svg = canvas::svg_with_legend(&names, |area| {
        let mut chart =
            canvas::frame(area).build_cartesian_2d(fewest..most, 0.0..top.max(linear) * 1.05)?;
        canvas::mesh(&mut chart)
            .x_desc("threads")
            .y_desc("speed-up")
            .y_label_formatter(&|speedup| format!("{speedup:.1}×"))
            .draw()?;
        chart.draw_series(LineSeries::new([(fewest, 1.0), (most, linear)], AXIS))?;
        for (curve, colour) in curves.iter().zip(COLOURS) {
            let points = curve
                .ratios
                .iter()
                .map(|(&threads, ratio)| (threads, ratio.mean));
            let points = [(curve.base_threads, 1.0)].into_iter().chain(points);
            chart.draw_series(
                LineSeries::new(points, colour.filled().stroke_width(2)).point_size(4),
            )?;
            chart.draw_series(curve.ratios.iter().filter_map(|(&threads, ratio)| {
                let (low, high) = ratio.interval?;
                Some(PathElement::new(
                    [(threads, low), (threads, high)],
                    colour.stroke_width(2),
                ))
            }))?;
        }
        Ok(())
    })?;
    let name = "speedup".to_owned();
    Ok(Some(Plot { name, svg, caption }))
}
