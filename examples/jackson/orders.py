"""Drives Jackson, an unmodified Java library, from Python.

Put jackson-databind on the class path and run this file with `py.exec(Path.of(...))`.
"""

from typing import Any

import jynx
from com.fasterxml.jackson.core import JsonParseException
from com.fasterxml.jackson.databind import JsonSerializer, ObjectMapper, SerializationFeature
from com.fasterxml.jackson.databind.module import SimpleModule
from java.time import LocalDate
from java.util import Map

ORDERS = """{"orders": [
    {"item": "tea", "price": 4.5, "count": 2},
    {"item": "cake", "price": 3.25, "count": 4}
]}"""


class DateSerializer(JsonSerializer):
    """Jackson calls this subclass of one of its abstract classes."""

    def serialize(self, day: Any, generator: Any, provider: Any) -> None:
        generator.writeString(f"{day.getDayOfMonth()} {day.getMonth().name().title()}")


mapper = ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
mapper.registerModule(SimpleModule().addSerializer(LocalDate, DateSerializer()))

# Jackson's nodes are Iterable, so a for loop reads them.
totals = {
    order.get("item").asText(): order.get("price").asDouble() * order.get("count").asInt()
    for order in mapper.readTree(ORDERS).get("orders")
}

# A Python dict is a Map to Java.
print(mapper.writeValueAsString({"totals": totals, "due": LocalDate.of(2030, 3, 14)}))

# A class serves as its java.lang.Class, and to_python copies the result.
print(jynx.to_python(mapper.readValue(ORDERS, Map))["orders"][0])

try:
    mapper.readTree('{"item":\n  tea}')
except JsonParseException as error:
    print("Bad JSON on line", error.getLocation().getLineNr())
