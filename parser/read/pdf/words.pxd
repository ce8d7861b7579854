cimport cython

@cython.locals(letters=Py_ssize_t[:], widths=double[:])
cdef list _fonts_of_one_width(
    list texts, const double[:] lengths, const double[:] sizes, const unsigned char[:] is_known,
    const long long[:] fonts,
)

@cython.locals(suspects=cython.uchar[:], first=Py_ssize_t, last=Py_ssize_t)
cdef _may_be_overprinted_or_backward(const unsigned int[:] codes, const Py_ssize_t[:] firsts, const Py_ssize_t[:] lasts)
