"""The whole way from a sample to an event, as kernels that numba compiles and `flickcue embed` writes out as C.

There are two ways in. Read these first: each calls the stages in order.

    stream.push         one sample of a stream      -> events in a queue
    button.recognize    one take, cut by a button   -> a verdict and its reason

`board.py` wraps both for a microcontroller.

A sample of a stream goes this way. A take skips the steps in `spotting/`.

    signals/history             it becomes evenly spaced ticks
    turning/                    poses and dials follow it at once, and make their own events
    spotting/subsequence_dtw    a cheap search proposes a segment that may be a gesture
    signals/                    the segment's endpoints are found, and it becomes frames
    matching/                   the frames become views, and DTW ranks the templates
    verifying/                  two questions and a few vetoes accept or refuse the nearest gesture
    spotting/suppression        the best segment is held until its movement ends. Then all of that movement is matched
                                and verified, and at most one event is made

What the stages share:

    model.py        what was taught, read-only. `flickcue.core.building` builds it
    workspace.py    scratch memory for one match; stream.State has all else that changes
    events.py       what comes out
    constants.py    the numbers that were chosen by hand; weights/ has those that were fitted
    structs.py      the types that kernels may use
    compiling.py    the subset of Python that they are written in
    linking.py      how they become one program
    caching.py      how their machine code is kept between runs
    calls/          how Python calls them
"""
