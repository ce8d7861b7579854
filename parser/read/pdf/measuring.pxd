cimport cython

@cython.locals(kinds=Py_ssize_t[:], reaches=double[:, :])
cdef _set_alike(const long long[:] fonts, const double[:, :] ends)

cdef set _unscaled_fonts(
    const long long[:] fonts, const double[:, :] ends, const double[:] sizes, const double[:, :] directions
)

@cython.locals(lengths=double[:], doubtful=cython.uchar[:], narrowest=double, widest=double, length=double)
cdef _lengths(
    const double[:, :] ends, const double[:] sizes, const double[:, :] directions, const Py_ssize_t[:] letters
)
