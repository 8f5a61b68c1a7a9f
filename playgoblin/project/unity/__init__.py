"""What the files of a Unity project or player say."""
