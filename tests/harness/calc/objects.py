"""The plain kinds of object in office.js. Names are those on the wire: its own, with a capital."""

import itertools

from .syntax import ExcelError

_numbers = itertools.count(1)


class Object:
    def identity(self):
        return {}


class Plain(Object):
    """An object with these properties and no others."""

    def __init__(self, **properties):
        vars(self).update(properties)


class Collection(Object):
    def __init__(self, items):
        self.items = items

    def GetItem(self, key):
        if (item := self.GetItemOrNullObject(key)) is None:
            raise ExcelError("ItemNotFound")
        return item

    def GetItemOrNullObject(self, key):
        named = (item for item in self.items if str(key).casefold() == getattr(item, "Name", "").casefold())
        return next(
            itertools.chain((item for item in self.items if item.identity().get("Id") == key), named), None
        )

    def GetItemAt(self, index):
        if index >= len(self.items):
            raise ExcelError("InvalidArgument")
        return self.items[index]


class Settable(Object):
    """Recorded, not drawn. Only the properties that it starts with can be set."""

    def __init__(self, **properties):
        vars(self).update(properties, Id=f"{{{next(_numbers)}}}")

    def identity(self):
        return {"Id": self.Id}

    def described(self):
        def plain(value):
            if isinstance(value, Collection):
                return [item.described() for item in value.items]
            return value.described() if isinstance(value, Settable) else value

        own = {name: value for name, value in vars(self).items() if name[0].isupper() and name != "Id"}
        return {name[0].lower() + name[1:]: plain(value) for name, value in own.items()}


class Member(Settable):
    """One that can be deleted from the list that is its `home`."""

    def Delete(self):
        self.home.remove(self)


def join(home, member):
    member.home = home
    home.append(member)
    return member
