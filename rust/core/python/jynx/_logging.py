"""Python's `logging`, forwarded to Java's `System.Logger`."""

import logging

from jynx._functions import jclass

_LEVELS = (
    (logging.ERROR, "ERROR"),
    (logging.WARNING, "WARNING"),
    (logging.INFO, "INFO"),
    (logging.DEBUG, "DEBUG"),
)


class SystemLoggerHandler(logging.Handler):
    """Sends each record to the `System.Logger` that has the name of its Python logger."""

    def __init__(self, level: int | str = logging.NOTSET) -> None:
        super().__init__(level)
        self._system = jclass("java.lang.System")
        self._levels = self._system.Logger.Level

    def emit(self, record: logging.LogRecord) -> None:
        try:
            name = next((name for least, name in _LEVELS if record.levelno >= least), "TRACE")
            logger, level = self._system.getLogger(record.name), getattr(self._levels, name)
            if logger.isLoggable(level):
                logger.log(level, self.format(record))
        except Exception:
            self.handleError(record)
