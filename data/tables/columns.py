"""What people and services call the columns of a film table, as keywords, the most telling name first."""

PERSON = ("person", "userid", "user", "username", "critic", "member", "reviewer", "rater", "viewer", "who", "name")
TITLE = (
    *("title", "filmtitle", "movietitle", "filmname", "moviename", "name", "film", "movie", "originaltitle"),
    *("titel", "titre", "titulo", "titolo", "tytul", "filme", "pelicula", "nazvanie"),
)
YEAR = (
    *("year", "releaseyear", "filmyear", "movieyear", "yearreleased", "yearofrelease", "released", "releasedate"),
    *("jahr", "annee", "ano", "anno", "jaar", "rok", "god"),
)
# A column's name may state its scale, as in "Rating (out of 10)", "Score 0-100" or "Stars 0.5-5".
RATING_SCALES = {
    f"{whose}{word}{between}{scale}": scale
    for whose in ("my", "your", "")
    for word in ("rating", "score", "stars")
    for between in ("", "outof", "0", "1", "05")
    for scale in (5, 10, 20, 100)
}
RATING = (
    *("yourrating", "myrating", "userrating", "myscore", "yourscore", "rating", *RATING_SCALES, "stars", "score"),
    *("ratings", "starrating", "mystars", "grade", "mark", "points", "sterne"),
    *("bewertung", "note", "nota", "voto", "puntuacion", "calificacion", "ocena", "otsenka"),
)
DATE = (
    *("daterated", "ratedat", "ratedon", "watcheddate", "datewatched", "watchedat", "watchedon", "date", "timestamp"),
    *("datum", "fecha", "data"),
)
IMDB_ID = ("imdbid", "const", "tconst", "imdburl", "imdblink")
TMDB_ID = ("tmdbid",)
KIND = ("titletype", "type", "mediatype", "kind")

# "Position" tells a Letterboxd list's header from the one above it, which describes the list.
KNOWN = frozenset(("position", *PERSON, *TITLE, *YEAR, *RATING, *DATE, *IMDB_ID, *TMDB_ID, *KIND))
