//! The library's puzzle as a Python object.

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use puzzlemill::sokoban::{Level, Plane};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::exception;
use crate::worker::Wait;

/// The verdict, moves, pushes, cost, reason and detail of a replay.
type Verification = (
    &'static str,
    Option<u64>,
    Option<u64>,
    Option<f64>,
    Option<&'static str>,
    Option<String>,
);

#[pyclass(frozen, module = "puzzlemill._native")]
pub(crate) struct Puzzle(pub(crate) puzzlemill::Puzzle);

impl Puzzle {
    pub(crate) fn level(&self) -> PyResult<&Level> {
        self.0.downcast().ok_or_else(|| {
            let family = self.0.family();
            PyValueError::new_err(format!("expected a Sokoban level, not a {family} puzzle"))
        })
    }
}

#[pymethods]
impl Puzzle {
    #[getter]
    fn family(&self) -> &str {
        self.0.family()
    }

    #[getter]
    fn file(&self) -> &str {
        self.0.file()
    }

    #[getter]
    fn index(&self) -> u64 {
        self.0.index()
    }

    #[getter]
    fn title(&self) -> &str {
        self.0.title()
    }

    #[getter]
    fn solutions(&self) -> Vec<String> {
        self.0.solutions().to_vec()
    }

    #[getter]
    fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    #[getter]
    fn plain(&self) -> String {
        self.0.plain()
    }

    #[getter]
    fn extension(&self) -> &str {
        self.0.extension()
    }

    fn shape(&self) -> Option<String> {
        self.0.shape()
    }

    fn difficulty(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        let puzzle = self.0.clone();
        Wait::default().run(py, move |_| Ok(puzzle.difficulty()))
    }

    fn draw(&self, answer: Option<&str>) -> String {
        self.0.draw(answer)
    }

    fn with_origin(&self, file: String, index: u64, title: String) -> Self {
        Self(self.0.clone().with_origin(file, index, title))
    }

    fn after(&self, moves: &str) -> PyResult<Self> {
        self.0.after(moves).map(Self).map_err(exception)
    }

    fn verify(&self, py: Python<'_>, answer: &str, lenient: bool) -> Verification {
        let found = py.detach(|| match lenient {
            true => self.0.verify_lenient(answer),
            false => self.0.verify(answer),
        });
        (
            found.verdict.name(),
            found.moves,
            found.pushes,
            found.cost,
            found.reason.map(puzzlemill::Reason::name),
            Some(found.detail).filter(|detail| !detail.is_empty()),
        )
    }

    /// A Sokoban level's start, rows by columns.
    fn grid<'py>(
        &self,
        py: Python<'py>,
        encoding: &str,
        plane: &str,
    ) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let plane = match plane {
            "joined" => Plane::Joined,
            "fixed" => Plane::Fixed,
            "variable" => Plane::Variable,
            _ => {
                let message = format!("the plane is joined, fixed or variable, not `{plane}`");
                return Err(PyValueError::new_err(message));
            }
        };
        let level = self.level()?;
        let cells = level.to_grid(encoding, plane).map_err(exception)?;
        (cells.into_pyarray(py)).reshape([level.height(), level.width()])
    }
}
