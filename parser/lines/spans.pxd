cimport cython

@cython.locals(
    wide_gap=double, overlap=double, largest_step=double, same_row=double, letters=Py_ssize_t[:], start=Py_ssize_t,
    right=double, larger=double, is_next=bint,
)
cdef list _runs(
    list texts, const double[:, :] boxes, const double[:] sizes, const unsigned char[:] styles, const long long[:] fonts
)

@cython.locals(remaining=Py_ssize_t, is_even=bint, n=Py_ssize_t)
cdef Py_ssize_t _typical(const double[:] sizes, const Py_ssize_t[:] letters, Py_ssize_t start, Py_ssize_t end)

@cython.locals(seen=int, usual=int, bit=int, votes=Py_ssize_t)
cdef int _usual_style(const unsigned char[:] styles, const Py_ssize_t[:] letters, Py_ssize_t start, Py_ssize_t end)
