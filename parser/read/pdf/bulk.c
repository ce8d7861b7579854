/* Calls one pdfium function for every element of an array, so that no Python runs between the calls.
   calls.py does the same through ctypes where this is not compiled. It is given addresses, and links to nothing. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>

#define CALL(result, ...) ((result(*)(void *, ##__VA_ARGS__))function)

static int64_t call(void *function, int shape, void *handle, int64_t index, char *out, Py_ssize_t item) {
    switch (shape) {
    case 0: return CALL(int)(handle);
    case 1: return (intptr_t)CALL(void *)(handle);
    case 2: return CALL(int, int)(handle, (int)index);
    case 3: return (intptr_t)CALL(void *, int)(handle, (int)index);
    case 4: return (intptr_t)CALL(void *, unsigned long)(handle, (unsigned long)index);
    case 5: return CALL(int, void *)(handle, (void *)(intptr_t)index);
    case 6: return CALL(int, void *)(handle, out);
    case 7: return CALL(int, void *, void *)(handle, out, out + item);
    case 8: return CALL(int, void *, void *, void *, void *)(handle, out, out + item, out + 2 * item, out + 3 * item);
    case 9: return CALL(int, int, void *)(handle, (int)index, out);
    case 10: return CALL(int, int, void *, void *)(handle, (int)index, out, out + item);
    default:
        return CALL(int, int, void *, void *, void *, void *)(
            handle, (int)index, out, out + item, out + 2 * item, out + 3 * item);
    }
}

/* each(function, shape, handles, indices, out, item): the arrays are contiguous, and the first two hold 64-bit
   integers, one for each call or one for all. `item` is the size of one output, or 0 to store what the calls return. */
static PyObject *each(PyObject *module, PyObject *arguments) {
    unsigned long long function;
    int shape;
    Py_buffer handles, indices, out;
    Py_ssize_t item;
    if (!PyArg_ParseTuple(arguments, "Kiy*y*w*n", &function, &shape, &handles, &indices, &out, &item))
        return NULL;
    Py_ssize_t own = handles.len / 8, given = indices.len / 8, count = own == 1 ? given : own;
    int fits = (given == 1 || given == count) && (!count || (out.len % count == 0 && out.len >= 8 * count));
    for (Py_ssize_t n = 0; fits && n < count; n++) {
        char *row = (char *)out.buf + n * (out.len / count);
        void *handle = (void *)(intptr_t)((int64_t *)handles.buf)[own == 1 ? 0 : n];
        int64_t index = ((int64_t *)indices.buf)[given == 1 ? 0 : n];
        int64_t result = call((void *)(uintptr_t)function, shape, handle, index, row, item);
        if (!item)
            *(int64_t *)row = result;
    }
    PyBuffer_Release(&handles);
    PyBuffer_Release(&indices);
    PyBuffer_Release(&out);
    if (!fits)
        return PyErr_Format(PyExc_ValueError, "the arrays differ in length");
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"each", each, METH_VARARGS, NULL}, {NULL}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "bulk", NULL, 0, methods};

PyMODINIT_FUNC PyInit_bulk(void) { return PyModuleDef_Init(&definition); }
