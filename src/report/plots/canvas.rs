//! What the plots share: colours, type, the frame, the legend and the time axis.

use std::ops::Range;

use anyhow::Result;
use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// The palette of Okabe and Ito, which colour-blind readers can tell apart, then four more.
pub(super) const COLOURS: [RGBColor; 11] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
    RGBColor(140, 140, 140),
];
const GRID: RGBColor = RGBColor(228, 231, 235);
pub(super) const AXIS: RGBColor = RGBColor(130, 138, 148);
pub(super) const FONT: (&str, u32) = ("sans-serif", 16);

/// Of a variant's name.
pub(super) const LEGEND_CHARS: usize = 48;

pub(super) fn svg(size: (u32, u32), draw: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        draw(&area)?;
        area.present()?;
    }
    Ok(svg)
}

/// A wide plot, with `names` in the order of [`COLOURS`] beside it, where they hide no curve.
pub(super) fn svg_with_legend(
    names: &[String],
    draw: impl FnOnce(&Area) -> Result<()>,
) -> Result<String> {
    let (width, height, line) = (700, 420, 24);
    let longest = names.iter().map(|name| name.chars().count()).max();
    let legend_width = 48 + 8 * longest.unwrap_or(0) as u32;
    svg((width + legend_width, height), |area| {
        let (plot, legend) = area.split_horizontally(width);
        for ((name, colour), y) in names
            .iter()
            .zip(COLOURS)
            .zip((line..).step_by(line as usize))
        {
            legend.draw(&PathElement::new([(4, y), (28, y)], colour.stroke_width(3)))?;
            legend.draw(&Text::new(name.as_str(), (36, y - 6), FONT))?;
        }
        draw(&plot)
    })
}

pub(super) fn frame<'a, 'b>(area: &'a Area<'b>) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(12).margin_right(28);
    builder.x_label_area_size(46).y_label_area_size(80);
    builder
}

pub(super) fn mesh<'a, 'b, 'c: 'a, X, Y>(
    chart: &'b mut ChartContext<'a, SVGBackend<'c>, Cartesian2d<X, Y>>,
) -> MeshStyle<'a, 'b, X, Y, SVGBackend<'c>>
where
    X: Ranged + ValueFormatter<X::ValueType>,
    Y: Ranged + ValueFormatter<Y::ValueType>,
{
    let mut mesh = chart.configure_mesh();
    // Asked for no light lines, plotters overflows on an axis of integers.
    mesh.max_light_lines(1).light_line_style(TRANSPARENT);
    mesh.bold_line_style(GRID)
        .axis_style(AXIS)
        .label_style(FONT);
    mesh
}

/// The whole decades that hold `times`, as exponents of ten in milliseconds.
pub(super) fn decades(times: impl Iterator<Item = f64>) -> Range<f64> {
    let exponents = times.map(f64::log10);
    let (low, high) = exponents.fold((f64::MAX, f64::MIN), |all, it| {
        (all.0.min(it), all.1.max(it))
    });
    // Times pass through `f32`, and a time-out ends a little after its round limit.
    let low = (low + 0.001).floor();
    low..(high - 0.03).ceil().max(low + 1.0)
}

/// How many labels to ask for, to get one a decade.
pub(super) fn decade_count(decades: &Range<f64>) -> usize {
    (decades.end - decades.start) as usize + 1
}

pub(super) fn decade_label(exponent: &f64) -> String {
    let power = |exponent: i32| 10f64.powi(exponent);
    match exponent.round() as i32 {
        exponent @ ..0 => format!("{} µs", power(exponent + 3)),
        exponent @ 0..3 => format!("{} ms", power(exponent)),
        exponent => format!("{} s", power(exponent - 3)),
    }
}
