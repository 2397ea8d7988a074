BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE catalogue_links (
	fingerprint TEXT NOT NULL, 
	film_ids BLOB NOT NULL, linked_at BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (fingerprint)
);
INSERT INTO "catalogue_links" VALUES('306a971f2dce25e0ec69ff0234e18986fcb56c631a3a117101dc794e0479d62b',X'0100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A000000000000000B000000000000000C000000000000000D000000000000000E000000000000000F0000000000000010000000000000001100000000000000',1799089342305082);
CREATE TABLE change_steps (
	change_id INTEGER NOT NULL, 
	film_id INTEGER NOT NULL, 
	"before" TEXT NOT NULL, 
	"after" TEXT NOT NULL, 
	PRIMARY KEY (change_id, film_id), 
	FOREIGN KEY(change_id) REFERENCES changes (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "change_steps" VALUES(1,1,'{}','{"stars":4.5,"rated_at":"2027-01-04T19:02:24.634283Z","source":"command"}');
INSERT INTO "change_steps" VALUES(2,5,'{}','{"saved_at":"2027-01-04T19:02:24.943464Z"}');
INSERT INTO "change_steps" VALUES(3,18,'{}','{"stars":3.5,"rated_at":"2020-02-20T00:00:00Z","source":"import"}');
INSERT INTO "change_steps" VALUES(4,4,'{}','{"stars":2.5,"rated_at":"2027-01-04T19:02:25.752669Z","source":"import"}');
INSERT INTO "change_steps" VALUES(4,5,'{"saved_at":"2027-01-04T19:02:24.943464Z"}','{"stars":1.5,"rated_at":"2027-01-04T19:02:25.752669Z","source":"import"}');
INSERT INTO "change_steps" VALUES(5,7,'{}','{"stars":4.0,"rated_at":"2027-01-04T19:02:28.021696Z","source":"conversation"}');
INSERT INTO "change_steps" VALUES(6,9,'{}','{"stars":4.0,"rated_at":"2027-01-04T19:02:34.053101Z","source":"button"}');
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	made_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "changes" VALUES(1,1456074443980800025,1799089344619096);
INSERT INTO "changes" VALUES(2,1456074443980800025,1799089344943090);
INSERT INTO "changes" VALUES(3,1456074443980800025,1799089345505859);
INSERT INTO "changes" VALUES(4,1456074443980800025,1799089345774743);
INSERT INTO "changes" VALUES(5,1456074443980800025,1799089348021254);
INSERT INTO "changes" VALUES(6,1456074443980800025,1799089354052516);
CREATE TABLE chores (
	name TEXT NOT NULL, 
	due_at BIGINT NOT NULL, 
	backlog JSON NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "chores" VALUES('releases',1799694154163272,'[]');
CREATE TABLE entries (
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	stars FLOAT, 
	rated_at BIGINT, 
	source TEXT, 
	seen_at BIGINT, 
	saved_at BIGINT, 
	dismissed_at BIGINT, 
	changed_at BIGINT NOT NULL, 
	PRIMARY KEY (member_id, film_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "entries" VALUES(1456074443980800025,1,4.5,1799089344634283,'command',NULL,NULL,NULL,1799089344634314);
INSERT INTO "entries" VALUES(1456074443980800025,4,2.5,1799089345752669,'import',NULL,NULL,NULL,1799089345775464);
INSERT INTO "entries" VALUES(1456074443980800025,5,1.5,1799089345752669,'import',NULL,NULL,NULL,1799089345775464);
INSERT INTO "entries" VALUES(1456074443980800025,7,4.0,1799089348021696,'conversation',NULL,NULL,NULL,1799089348021718);
INSERT INTO "entries" VALUES(1456074443980800025,9,4.0,1799089354053101,'button',NULL,NULL,NULL,1799089354053126);
INSERT INTO "entries" VALUES(1456074443980800025,18,3.5,1582156800000000,'import',NULL,NULL,NULL,1799089345506331);
CREATE TABLE film_details (
	film_id INTEGER NOT NULL, 
	details TEXT, 
	changed_at BIGINT, 
	due_at BIGINT NOT NULL, 
	discovered BOOLEAN NOT NULL, 
	PRIMARY KEY (film_id), 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "film_details" VALUES(3,'{"wikidata_id":1,"title":"Night Terror Cedar","minutes":90,"plot":"Dark woods."}',1799089354180515,1799089354177542,0);
CREATE TABLE films (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	title TEXT NOT NULL, 
	year INTEGER, 
	genres JSON NOT NULL, 
	movielens_id BIGINT, 
	imdb_id BIGINT, 
	tmdb_id BIGINT, 
	wikidata_id BIGINT, 
	added_by BIGINT, 
	merged_into INTEGER, 
	FOREIGN KEY(added_by) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(merged_into) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "films" VALUES(1,'Night Terror Ash',1980,'["Horror"]',1,1,101,NULL,NULL,NULL);
INSERT INTO "films" VALUES(2,'Night Terror Birch',1981,'["Horror"]',2,2,102,NULL,NULL,NULL);
INSERT INTO "films" VALUES(3,'Night Terror Cedar',1982,'["Horror"]',3,3,103,NULL,NULL,NULL);
INSERT INTO "films" VALUES(4,'Night Terror Elm',1983,'["Horror"]',4,4,104,NULL,NULL,NULL);
INSERT INTO "films" VALUES(5,'Night Terror Fir',1984,'["Horror"]',5,5,105,NULL,NULL,NULL);
INSERT INTO "films" VALUES(6,'Night Terror Hazel',1985,'["Horror"]',6,6,106,NULL,NULL,NULL);
INSERT INTO "films" VALUES(7,'Night Terror Larch',1986,'["Horror"]',7,7,107,NULL,NULL,NULL);
INSERT INTO "films" VALUES(8,'Night Terror Maple',1987,'["Horror"]',8,8,108,NULL,NULL,NULL);
INSERT INTO "films" VALUES(9,'Alba the Puppy',1988,'["Children"]',9,9,109,NULL,NULL,NULL);
INSERT INTO "films" VALUES(10,'Bruno the Puppy',1989,'["Children"]',10,10,110,NULL,NULL,NULL);
INSERT INTO "films" VALUES(11,'Coco the Puppy',1990,'["Children"]',11,11,111,NULL,NULL,NULL);
INSERT INTO "films" VALUES(12,'Dot the Puppy',1991,'["Children"]',12,12,112,NULL,NULL,NULL);
INSERT INTO "films" VALUES(13,'Echo the Puppy',1992,'["Children"]',13,13,113,NULL,NULL,NULL);
INSERT INTO "films" VALUES(14,'Fudge the Puppy',1993,'["Children"]',14,14,114,NULL,NULL,NULL);
INSERT INTO "films" VALUES(15,'Gus the Puppy',1994,'["Children"]',15,15,115,NULL,NULL,NULL);
INSERT INTO "films" VALUES(16,'Honey the Puppy',1995,'["Children"]',16,16,116,NULL,NULL,NULL);
INSERT INTO "films" VALUES(17,'The Unseen Cut',1996,'["Drama"]',17,17,117,NULL,NULL,NULL);
INSERT INTO "films" VALUES(18,'Our Wedding Video',2019,'[]',NULL,NULL,NULL,NULL,1456074443980800025,NULL);
CREATE TABLE generation (
	token BIGINT NOT NULL
);
INSERT INTO "generation" VALUES(0);
CREATE TABLE group_members (
	group_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	standing TEXT NOT NULL, 
	PRIMARY KEY (group_id, member_id), 
	FOREIGN KEY(group_id) REFERENCES groups (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "group_members" VALUES(1,1456074443980800025,'added');
CREATE TABLE group_vetoes (
	group_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	PRIMARY KEY (group_id, member_id, film_id), 
	FOREIGN KEY(group_id) REFERENCES groups (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "group_vetoes" VALUES(1,1456074443980800025,2);
CREATE TABLE groups (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	guild_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	used_at BIGINT NOT NULL
);
INSERT INTO "groups" VALUES(1,1456074443980800020,1456074443980800023,'{"pages":[[[{"movie_id":2,"score":0.6580809372818096,"stars":3.1060609817504883,"because":[],"shares":["Horror"],"member_stars":[]},{"movie_id":10,"score":0.016687506047707506,"stars":3.5534138679504395,"because":[],"shares":[],"member_stars":[]}],[{"movie_id":6,"score":0.5820051835277623,"stars":3.125427007675171,"because":[],"shares":["Horror"],"member_stars":[]}],[{"movie_id":3,"score":0.5465055493758227,"stars":3.114293098449707,"because":[],"shares":["Horror"],"member_stars":[]}],[{"movie_id":8,"score":0.06219483883411119,"stars":3.130361795425415,"because":[],"shares":["Horror"],"member_stars":[]}],[{"movie_id":9,"score":0.01567290886417628,"stars":3.557657480239868,"because":[],"shares":[],"member_stars":[]}]]],"options":{"strategy":"fair","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"rewatches":false,"watchlists":false},"page":0,"made_for":"6b78a2069a4f075edcd5c25556a50a9be8cbe29184f171befe9953c79682fcfd"}',1767225601500000);
CREATE TABLE letterboxd_links (
	member_id BIGINT NOT NULL, 
	username TEXT NOT NULL, 
	due_at BIGINT NOT NULL, 
	checked_at BIGINT, 
	failures INTEGER NOT NULL, 
	validators JSON NOT NULL, 
	applied JSON NOT NULL, 
	PRIMARY KEY (member_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "letterboxd_links" VALUES(1456074443980800025,'sample',1799089354161847,NULL,0,'{}','{}');
CREATE TABLE members (
	id BIGINT NOT NULL, 
	trains BOOLEAN NOT NULL, 
	told_of_training BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "members" VALUES(1456074443980800025,1,1);
CREATE TABLE night_films (
	night_id INTEGER NOT NULL, 
	film_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	nominated_by BIGINT, 
	PRIMARY KEY (night_id, film_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE, 
	FOREIGN KEY(nominated_by) REFERENCES members (id) ON DELETE SET NULL
);
INSERT INTO "night_films" VALUES(1,9,1,1456074443980800025);
CREATE TABLE night_guests (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	PRIMARY KEY (night_id, member_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "night_guests" VALUES(1,1456074443980800025);
CREATE TABLE night_ratings (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	stars FLOAT NOT NULL, 
	shown BOOLEAN, 
	PRIMARY KEY (night_id, member_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "night_ratings" VALUES(1,1456074443980800025,4.0,NULL);
CREATE TABLE night_votes (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	PRIMARY KEY (night_id, member_id, film_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "night_votes" VALUES(1,1456074443980800025,9);
CREATE TABLE nights (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	guild_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	organiser_id BIGINT, 
	group_id INTEGER, 
	stage TEXT NOT NULL, 
	closes_at BIGINT NOT NULL, 
	starts_at BIGINT, 
	film_id INTEGER, 
	decided_by TEXT, 
	news TEXT, 
	news_at BIGINT, 
	due_at BIGINT, 
	ballot_message_id BIGINT, 
	verdict_message_id BIGINT, 
	event_id BIGINT, 
	FOREIGN KEY(organiser_id) REFERENCES members (id) ON DELETE SET NULL, 
	FOREIGN KEY(group_id) REFERENCES groups (id) ON DELETE SET NULL, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "nights" VALUES(1,1456074443980800020,1456074443980800023,1456074443980800025,1,'watched',1767225601500000,1767225601500000,9,'votes',NULL,1767225601500000,NULL,1456074450272256014,1456074450272256027,NULL);
CREATE TABLE panels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	used_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "panels" VALUES(1,1456074443980800025,'{"pages":[[[{"movie_id":5,"score":0.5580946882518136,"stars":4.471518039703369,"because":[1],"shares":[],"member_stars":[]},{"movie_id":4,"score":0.43272229606075496,"stars":4.476349830627441,"because":[1],"shares":[],"member_stars":[]}],[{"movie_id":7,"score":0.5503671299855755,"stars":4.4709649085998535,"because":[1],"shares":[],"member_stars":[]}],[{"movie_id":2,"score":0.5454189576299687,"stars":4.480956554412842,"because":[1],"shares":[],"member_stars":[]}],[{"movie_id":3,"score":0.5043554991744741,"stars":4.482508659362793,"because":[1],"shares":[],"member_stars":[]}],[{"movie_id":6,"score":0.4566837136227626,"stars":4.467892169952393,"because":[1],"shares":[],"member_stars":[]}]]],"like":null,"by":null,"method":"blend","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"among":null}',1799089345008579);
INSERT INTO "panels" VALUES(2,1456074443980800025,'{"service":"table","tally":{"added":1,"changed":0,"unchanged":0,"rated":1,"only_seen":0,"saved":0,"outdated":0,"undated":0},"unmatched":[{"place":"line 2","title":"Our Wedding Video","year":"2019","reason":"not in the catalogue; kept under this title"}],"skipped":[],"notes":[],"doubts":[],"change_ids":[3],"created":[18],"restored":{"opted_out":false,"shared_in":[],"letterboxd":null},"settled":[]}',1799089345516913);
INSERT INTO "panels" VALUES(3,1456074443980800025,'{"service":"table","tally":{"added":1,"changed":1,"unchanged":0,"rated":2,"only_seen":0,"saved":0,"outdated":0,"undated":0},"unmatched":[],"skipped":[],"notes":[],"doubts":[],"change_ids":[4],"created":[],"restored":{"opted_out":false,"shared_in":[],"letterboxd":null},"settled":[]}',1799089345791100);
INSERT INTO "panels" VALUES(4,1456074443980800025,'{"lines":[{"state":"rated","film_id":7,"stars":4.0,"others":[2,5,1,3,6],"likely":[],"change_id":5,"earlier_stars":null}],"wish":{"kind":"like","film_id":7,"others":[2,5,1,3,6,4,8],"filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"by":"popular","among":null}}',1799089348022076);
INSERT INTO "panels" VALUES(5,1456074443980800025,'{"pages":[[[{"movie_id":7,"score":0.9625119206508361,"stars":4.388838841612547,"because":[],"shares":["Horror","1980s"],"member_stars":[]}],[{"movie_id":3,"score":0.9503217719021837,"stars":4.182178263144918,"because":[],"shares":["Horror","1980s"],"member_stars":[]}],[{"movie_id":2,"score":0.9487349805874217,"stars":4.113127989956079,"because":[],"shares":["Horror","1980s"],"member_stars":[]}],[{"movie_id":5,"score":0.9349763130392446,"stars":4.482863716559835,"because":[],"shares":["Horror","1980s"],"member_stars":[]}],[{"movie_id":6,"score":0.8804933008560243,"stars":4.567585105583989,"because":[],"shares":["Horror","1980s"],"member_stars":[]}]]],"like":1,"by":null,"method":"blend","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"among":null}',1799089348157229);
INSERT INTO "panels" VALUES(6,1456074443980800025,'{"by":"popular","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""}}',1799089348356808);
CREATE TABLE server_settings (
	guild_id BIGINT NOT NULL, 
	time_zone TEXT, 
	night_channel_id BIGINT, 
	film_channel_id BIGINT, 
	organisers TEXT NOT NULL, 
	organiser_role_id BIGINT, 
	PRIMARY KEY (guild_id)
);
INSERT INTO "server_settings" VALUES(1456074443980800020,'Europe/London',NULL,NULL,'everyone',NULL);
CREATE TABLE shares (
	member_id BIGINT NOT NULL, 
	guild_id BIGINT NOT NULL, 
	PRIMARY KEY (member_id, guild_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "shares" VALUES(1456074443980800025,1456074443980800020);
CREATE TABLE start_answers (
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	answered_at BIGINT NOT NULL, 
	change_id INTEGER, 
	PRIMARY KEY (member_id, film_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "start_answers" VALUES(1456074443980800025,12,1799089345262045,NULL);
CREATE TABLE waiting_files (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	films TEXT NOT NULL, 
	sent_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "waiting_files" VALUES(1,1456074443980800025,'{"service":"table","lines":[{"place":"line 2","shelf":"rated","title":"Night Terror Birch","rating":"3.5","date":"01/02/2024"}],"out_of":null,"other_dates":[""]}',1799089345637554);
CREATE INDEX ix_films_imdb_id ON films (imdb_id);
CREATE INDEX ix_films_added_by ON films (added_by);
CREATE INDEX ix_films_tmdb_id ON films (tmdb_id);
CREATE INDEX ix_films_merged_into ON films (merged_into);
CREATE INDEX ix_entries_lately ON entries (rated_at, source);
CREATE INDEX ix_entries_film_id ON entries (film_id);
CREATE INDEX ix_changes_member_id ON changes (member_id);
CREATE INDEX ix_changes_made_at ON changes (made_at);
CREATE INDEX ix_change_steps_film_id ON change_steps (film_id);
CREATE INDEX ix_panels_member_id ON panels (member_id);
CREATE INDEX ix_panels_used_at ON panels (used_at);
CREATE INDEX ix_shares_guild_id ON shares (guild_id);
CREATE INDEX ix_start_answers_film_id ON start_answers (film_id);
CREATE INDEX ix_groups_guild_id ON groups (guild_id);
CREATE INDEX ix_groups_used_at ON groups (used_at);
CREATE INDEX ix_group_vetoes_film_id ON group_vetoes (film_id);
CREATE INDEX ix_nights_due_at ON nights (due_at);
CREATE INDEX ix_nights_organiser_id ON nights (organiser_id);
CREATE INDEX ix_nights_film_id ON nights (film_id);
CREATE INDEX ix_nights_group_id ON nights (group_id);
CREATE INDEX ix_nights_guild_id ON nights (guild_id);
CREATE INDEX ix_night_films_nominated_by ON night_films (nominated_by);
CREATE INDEX ix_night_films_film_id ON night_films (film_id);
CREATE INDEX ix_night_votes_film_id ON night_votes (film_id);
CREATE INDEX ix_film_details_film_id ON film_details (film_id);
CREATE INDEX ix_film_details_due_at ON film_details (due_at);
CREATE INDEX ix_film_details_changed_at ON film_details (changed_at);
CREATE INDEX ix_films_wikidata_id ON films (wikidata_id);
CREATE INDEX ix_waiting_files_member_id ON waiting_files (member_id);
CREATE INDEX ix_letterboxd_links_due_at ON letterboxd_links (due_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('films',18);
INSERT INTO "sqlite_sequence" VALUES('changes',6);
INSERT INTO "sqlite_sequence" VALUES('panels',6);
INSERT INTO "sqlite_sequence" VALUES('waiting_files',1);
INSERT INTO "sqlite_sequence" VALUES('groups',1);
INSERT INTO "sqlite_sequence" VALUES('nights',1);
COMMIT;
