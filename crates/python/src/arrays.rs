//! Reads arrays of numbers from Python, whether they are lists, tuples or NumPy arrays.

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

/// An array of any number of dimensions, copied from Python.
pub struct Array {
    /// The length of each dimension, as in NumPy's `shape`.
    pub shape: Vec<usize>,
    /// All the numbers, one row after another.
    pub numbers: Vec<f64>,
}

/// Copies the numbers of anything that `numpy.asarray` accepts. Other values raise NumPy's error.
pub fn read_array(value: &Bound<'_, PyAny>) -> PyResult<Array> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

    // A flat list is read directly, because NumPy takes about twice as long to convert it.
    if value.is_instance_of::<PyList>()
        && let Ok(numbers) = value.extract::<Vec<f64>>()
    {
        return Ok(Array { shape: vec![numbers.len()], numbers });
    }

    // This is `numpy.asarray(value, float64, "C")`. The order "C" stores the numbers row by row.
    let py = value.py();
    let as_array = AS_ARRAY.import(py, "numpy", "asarray")?;
    let array = as_array.call1((value, numpy::dtype::<f64>(py), "C"))?;
    let array = array.cast::<PyArrayDyn<f64>>()?;
    Ok(Array { shape: array.shape().to_vec(), numbers: array.to_vec()? })
}
