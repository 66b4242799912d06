"""Asks an X window to close, as a window manager does. Usage: close_window.py WINDOW"""

import sys

from drop_file import CLIENT_MESSAGE, atom, call, send, xlib

if __name__ == "__main__":
    window = int(sys.argv[1])
    send(window, CLIENT_MESSAGE, window, atom("WM_PROTOCOLS"), 32, atom("WM_DELETE_WINDOW"))
    call(xlib.XSync, 0)
