cimport cython

@cython.locals(
    changes=Py_ssize_t[:], step=double, last=double, baseline=double, own=Py_ssize_t, other=Py_ssize_t, is_alike=bint
)
cdef _looks(
    const Py_ssize_t[:] ranks, const double[:, :] matrices, const double[:] scales, const long long[:] fonts,
    const long long[:] modes, const double[:, :] colours,
)

@cython.locals(own=Py_ssize_t)
cdef set _distinct(const double[:, :] colours, const Py_ssize_t[:] ranks)

cdef bint _are_equal(const double[:, :] colours, Py_ssize_t one, Py_ssize_t other)
