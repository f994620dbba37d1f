//! Numbers from Python, in whatever form they come.

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

/// The shape of an array or of nested lists, and its numbers row by row.
pub fn shape_and_numbers(value: &Bound<'_, PyAny>) -> PyResult<(Vec<usize>, Vec<f64>)> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

    // A flat list is read here, because NumPy takes about twice as long to convert it.
    if value.is_instance_of::<PyList>()
        && let Ok(numbers) = value.extract::<Vec<f64>>()
    {
        return Ok((vec![numbers.len()], numbers));
    }
    let py = value.py();
    let array =
        AS_ARRAY.import(py, "numpy", "asarray")?.call1((value, numpy::dtype::<f64>(py), "C"))?;
    let array = array.cast::<PyArrayDyn<f64>>()?;
    Ok((array.shape().to_vec(), array.to_vec()?))
}
