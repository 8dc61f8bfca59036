#!/usr/bin/python3
"""A bare WebKit window for WebKitWebDriver to drive. It runs on the system's Python, for GTK.

WebDriver cannot zoom, darken or print WebKit, so a test asks this window to.
"""

import json

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2  # noqa: E402

context = WebKit2.WebContext.get_default()
context.set_automation_allowed(True)
view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)
view.get_settings().set_hardware_acceleration_policy(WebKit2.HardwareAccelerationPolicy.NEVER)
view.get_settings().set_enable_javascript_markup(False)
window = Gtk.Window(child=view, default_width=360, default_height=740)


def print_to_file(uri):
    settings = Gtk.PrintSettings()
    settings.set_printer("Print to File")
    settings.set("output-uri", uri)
    job = WebKit2.PrintOperation(web_view=view, print_settings=settings)
    job.connect("finished", lambda _: view.evaluate_javascript("window.printed = true", -1))
    job.print_()


ACTIONS = {
    "resize": window.resize,
    "zoom": view.set_zoom_level,
    "dark": lambda enabled: Gtk.Settings.get_default().set_property(
        "gtk-application-prefer-dark-theme", enabled
    ),
    "print": print_to_file,
    # This drops a page's script elements, and leaves WebDriver's scripts working.
    "scripts": view.get_settings().set_enable_javascript_markup,
}


def handle_message(_, message):
    action, *arguments = json.loads(message.get_js_value().to_json(0))
    ACTIONS[action](*arguments)


def handle_session_start(_, session):
    info = WebKit2.ApplicationInfo()
    info.set_version(WebKit2.get_major_version(), WebKit2.get_minor_version(), 0)
    session.set_application_info(info)
    session.connect("create-web-view", lambda _: view)


view.get_user_content_manager().connect("script-message-received::window", handle_message)
view.get_user_content_manager().register_script_message_handler("window")
context.connect("automation-started", handle_session_start)
window.show_all()
window.get_window().focus(0)  # there is no window manager to do it
Gtk.main()
