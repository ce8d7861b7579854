cimport cython

@cython.locals(limits=Py_ssize_t[:, :], is_space=cython.uchar[:], first=Py_ssize_t, end=Py_ssize_t, is_gap=bint)
cdef _split(str text, const unsigned int[:] codes, const unsigned char[:] ends_line)

@cython.locals(is_space=cython.uchar[:])
cdef list _unprintable(const unsigned int[:] codes)
