//! The library's errors and rows as Python objects.

use puzzlemill::{Error, ErrorKind, Row, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub(crate) fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// The cells of `row` in the order of the columns, with `None` for an empty one.
pub(crate) fn cells<'py>(py: Python<'py>, row: &Row) -> PyResult<Bound<'py, PyTuple>> {
    let cell = |column: &&str| match row.get(column) {
        Some(Value::Bool(flag)) => flag.into_py_any(py),
        Some(Value::Int(number)) => number.into_py_any(py),
        Some(Value::Float(number)) => number.into_py_any(py),
        Some(Value::Text(text)) => text.into_py_any(py),
        _ => Ok(py.None()),
    };
    let cells: PyResult<Vec<_>> = Row::columns().iter().map(cell).collect();
    PyTuple::new(py, cells?)
}
