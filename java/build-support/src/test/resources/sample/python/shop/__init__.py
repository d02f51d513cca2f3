from .models import Size
from .order import larger as bigger

__all__ = ["Size", "bigger"]
