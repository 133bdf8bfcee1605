"""The server behind `dynasty app`: one Tornado process that shows the app to any number of pages.

A page loads a few static files, and opens a websocket that carries the messages of `ui.remote`. Each browser tab has a
`Session` with an app of its own, which outlives the connection, so a reload returns to the app as it was. All
sessions share one workspace.

Every request needs the token from the printed link, or the cookie that the link sets. No route serves the user's
files: they are downloaded from links inside the panels.

`rooms` serves games to guests, who get none of that. `pages` has what it shares with the app. `built_site` is another,
much smaller server, for `dynasty site --serve`. `serving` has what all three commands share.
"""
