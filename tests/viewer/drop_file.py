"""Drops a file on an X window by the XDND protocol, as a file manager does. Usage: drop_file.py WINDOW PATH"""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p
from pathlib import Path

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
XDND_VERSION = 5

# An XEvent is 24 words, whose first four are its type, serial number, origin and display.
Event = c_long * 24

xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = c_void_p
xlib.XInternAtom.restype = xlib.XCreateSimpleWindow.restype = xlib.XDefaultRootWindow.restype = c_ulong
display = c_void_p(xlib.XOpenDisplay(None))


def call(function, *arguments):
    return function(display, *(c_long(value) if isinstance(value, int) else value for value in arguments))


def atom(name):
    return call(xlib.XInternAtom, c_char_p(name.encode()), c_int(0))


def send(window, kind, *fields):
    call(xlib.XSendEvent, window, 0, 0, Event(kind, 0, 1, 0, *fields))


def drop(window, path):
    source = call(xlib.XCreateSimpleWindow, call(xlib.XDefaultRootWindow), 0, 0, 1, 1, 0, 0, 0)
    call(xlib.XSetSelectionOwner, atom("XdndSelection"), source, 0)
    for message, *data in (
        ("XdndEnter", XDND_VERSION << 24, atom("text/uri-list")),
        ("XdndPosition", 0, 400 << 16 | 300, 0, atom("XdndActionCopy")),
        ("XdndDrop",),
    ):
        send(window, CLIENT_MESSAGE, window, atom(message), 32, source, *data)

    event, text = Event(), (path.as_uri() + "\r\n").encode()
    while event[5] != atom("XdndFinished"):
        call(xlib.XNextEvent, event)
        if event[0] & 0xFF == SELECTION_REQUEST:
            requestor, selection, target, place, time = event[5:10]
            call(xlib.XChangeProperty, requestor, place, target, 8, 0, c_char_p(text), len(text))
            send(requestor, SELECTION_NOTIFY, requestor, selection, target, place, time)


if __name__ == "__main__":
    drop(int(sys.argv[1]), Path(sys.argv[2]))
