# The defaults of the settings themselves.
{}
