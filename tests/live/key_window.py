"""A window that takes the focus on the display named, and prints each key pressed in it."""

import sys

from Xlib import XK, X
from Xlib.display import Display

NAMES = {code: name.removeprefix("XK_") for name, code in vars(XK).items() if name.startswith("XK_")}

display = Display(sys.argv[1])
window = display.screen().root.create_window(0, 0, 99, 99, 0, 0, event_mask=X.KeyPressMask | X.StructureNotifyMask)
window.map()
while True:
    event = display.next_event()
    if event.type == X.MapNotify:
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        display.sync()
        print("focused", file=sys.stderr, flush=True)
    elif event.type == X.KeyPress:
        name = NAMES.get(display.keycode_to_keysym(event.detail, 0))
        print("ctrl+" * bool(event.state & X.ControlMask) + str(name), flush=True)
