cimport cython

@cython.locals(
    digits=Py_ssize_t, capitals=Py_ssize_t, small=Py_ssize_t, letters=Py_ssize_t, commas=Py_ssize_t, stops=Py_ssize_t,
    place=Py_ssize_t, count=Py_ssize_t, capitalised=Py_ssize_t, lowered=Py_ssize_t, numbers=Py_ssize_t,
    is_second_small=bint, n=Py_ssize_t, sign=Py_UCS4, length=Py_ssize_t, is_short=bint,
)
cdef tuple _measure(str text)
