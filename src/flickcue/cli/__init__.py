"""The command line. Heavy imports wait inside the commands, to keep --help quick."""
