"""What renderer.js does with the app's messages, without a browser."""

import json


class RemotePage:
    """The nodes that a page has been sent. It finds them by their CSS class, less `dy-`."""

    def __init__(self):
        self.nodes, self.status, self.received, self.requests = {}, {"serial": 0}, [], 0

    def apply(self, text):
        if text is not None:
            self.received.append(text)
            self.status = json.loads(text)
            for id in self.status["gone"]:
                del self.nodes[id]
            self.nodes |= {int(id): node for id, node in self.status["nodes"].items()}

    def request(self, **fields):
        self.requests += 1
        return json.dumps({"number": self.requests, "seen": self.status["serial"]} | fields)

    def ids(self, name):
        return [id for id, node in self.nodes.items() if f"dy-{name}" in node["dom_classes"]]

    def id(self, name):
        assert self.ids(name), f"the page has no {name}"
        return self.ids(name)[0]

    def node(self, name):
        return self.nodes[self.id(name)]

    def input(self, name, value=None):
        return self.request(kind="input", id=self.id(name), value=value)
