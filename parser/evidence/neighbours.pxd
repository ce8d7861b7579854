cimport cython

@cython.locals(
    reach=double, slanting_reach=double, shared_height=double, left=Py_ssize_t, right=Py_ssize_t, up=Py_ssize_t,
    up_last=Py_ssize_t, up_left=Py_ssize_t, up_right=Py_ssize_t, n=Py_ssize_t, m=Py_ssize_t, side=Py_ssize_t,
    down=Py_ssize_t, x0=double, y0=double, x1=double, y1=double, limit=double, row=double, rise=double, gap=double,
    height=double, is_left=bint,
)
cdef void _search(const double[:, :] boxes, Py_ssize_t[:, :] found, double[:] costs)

cdef inline void _offer(
    Py_ssize_t[:, :] found, double[:] costs, Py_ssize_t n, Py_ssize_t side, Py_ssize_t other, double cost
)

@cython.locals(
    shape_reach=double, n=Py_ssize_t, m=Py_ssize_t, x0=double, y0=double, x1=double, y1=double, x=double, y=double,
    size=double, smallest=double, top=double, bottom=double, start=double, end=double, distance=double,
)
cdef void _measure(const double[:, :] boxes, const double[:, :] shapes, double[:, :] measures)

cdef inline void _keep_nearer(
    double[:, :] measures, Py_ssize_t n, Py_ssize_t column, double distance, double before, double after
)
