"""Failures that a user can act on. Each carries one plain sentence and is shown without a traceback."""


class NightporterError(Exception):
    """Something failed for a reason that the message names."""


class SettingsError(NightporterError):
    """The settings, or the way a command was called, are wrong."""


class ModelError(NightporterError):
    """A model can't be loaded, or did not answer."""


class ServerBusyError(ModelError):
    """A model's server should be left alone for a while."""

    def __init__(self, message: str, rest_s: float) -> None:
        super().__init__(message)
        self.rest_s = rest_s


class MissingModelError(ModelError, SettingsError):
    """The settings name a model that is not there."""


class VideoError(NightporterError):
    """Video can't be read, or is no longer there."""


class DeliveryError(NightporterError):
    """A receiver did not take a notification, and may have asked to be left alone for a while."""

    def __init__(self, message: str, rest_s: float = 0.0) -> None:
        super().__init__(message)
        self.rest_s = rest_s


class SourceError(NightporterError):
    """A source of alarms has lost its peer."""

    def __init__(self, message: str, is_login_refused: bool = False) -> None:
        super().__init__(message)
        self.is_login_refused = is_login_refused


class OverloadError(NightporterError):
    """So many alarms are waiting that no more are taken."""


class MessageError(NightporterError):
    """An alarm or another message is malformed."""
