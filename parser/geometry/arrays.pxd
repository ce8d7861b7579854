cimport cython

@cython.locals(around=double[:, :], low=double, high=double)
cdef _bounds_of_runs(const double[:, :] boxes, const Py_ssize_t[:] limits)

@cython.locals(meets=cython.uchar[:])
cdef _meeting(const double[:, :] boxes, double x0, double y0, double x1, double y1)

@cython.locals(moved=double[:, :], a=double, b=double, shift=double)
cdef _transformed(const double[:, :] boxes, list affine)

@cython.locals(known=list)
cpdef list as_boxes(const double[:, :] boxes)

@cython.locals(place=Py_ssize_t, shared=object)
cdef _shared(double value, list known)
