BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0013');
CREATE TABLE catalogue_links (
	fingerprint TEXT NOT NULL, 
	film_ids BLOB NOT NULL, linked_at BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (fingerprint)
);
INSERT INTO "catalogue_links" VALUES('ae98e3a80a3b35dab20d781e20e47c3edc3d0098b6b1fa69b5f89775a354acab',X'0100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A000000000000000B000000000000000C000000000000000D000000000000000E000000000000000F0000000000000010000000000000001100000000000000120000000000000013000000000000001400000000000000150000000000000016000000000000001700000000000000180000000000000019000000000000001A000000000000001B000000000000001C000000000000001D000000000000001E000000000000001F0000000000000020000000000000002100000000000000220000000000000023000000000000002400000000000000250000000000000026000000000000002700000000000000280000000000000029000000000000002A000000000000002B000000000000002C000000000000002D000000000000002E000000000000002F0000000000000030000000000000003100000000000000320000000000000033000000000000003400000000000000350000000000000036000000000000003700000000000000380000000000000039000000000000003A000000000000003B000000000000003C000000000000003D000000000000003E000000000000003F0000000000000040000000000000004100000000000000420000000000000043000000000000004400000000000000450000000000000046000000000000004700000000000000480000000000000049000000000000004A000000000000004B000000000000004C000000000000004D000000000000004E000000000000004F0000000000000050000000000000005100000000000000520000000000000053000000000000005400000000000000550000000000000056000000000000005700000000000000580000000000000059000000000000005A000000000000005B000000000000005C000000000000005D000000000000005E000000000000005F0000000000000060000000000000006100000000000000620000000000000063000000000000006400000000000000650000000000000066000000000000006700000000000000680000000000000069000000000000006A000000000000006B000000000000006C000000000000006D000000000000006E000000000000006F0000000000000070000000000000007100000000000000720000000000000073000000000000007400000000000000750000000000000076000000000000007700000000000000780000000000000079000000000000007A000000000000007B000000000000007C000000000000007D000000000000007E000000000000007F0000000000000080000000000000008100000000000000820000000000000083000000000000008400000000000000850000000000000086000000000000008700000000000000880000000000000089000000000000008A000000000000008B000000000000008C000000000000008D000000000000008E000000000000008F0000000000000090000000000000009100000000000000920000000000000093000000000000009400000000000000950000000000000096000000000000009700000000000000980000000000000099000000000000009A000000000000009B000000000000009C000000000000009D000000000000009E000000000000009F00000000000000A000000000000000A100000000000000A200000000000000A300000000000000A400000000000000A500000000000000A600000000000000A700000000000000',1799090793020172);
CREATE TABLE change_steps (
	change_id INTEGER NOT NULL, 
	film_id INTEGER NOT NULL, 
	"before" TEXT NOT NULL, 
	"after" TEXT NOT NULL, 
	PRIMARY KEY (change_id, film_id), 
	FOREIGN KEY(change_id) REFERENCES changes (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "change_steps" VALUES(1,1,'{}','{"stars":4.5,"rated_at":"2027-01-04T19:26:33.296550Z","source":"command"}');
INSERT INTO "change_steps" VALUES(2,5,'{}','{"saved_at":"2027-01-04T19:26:33.474482Z"}');
INSERT INTO "change_steps" VALUES(3,168,'{}','{"stars":3.5,"rated_at":"2020-02-20T00:00:00Z","source":"import"}');
INSERT INTO "change_steps" VALUES(4,1,'{"stars":4.5,"rated_at":"2027-01-04T19:26:33.296550Z","source":"command"}','{"stars":4.5,"rated_at":"2027-01-04T19:26:33.296550Z","source":"command","lists":[{"name":"Mine","position":1}]}');
INSERT INTO "change_steps" VALUES(5,4,'{}','{"stars":2.5,"rated_at":"2027-01-04T19:26:35.032052Z","source":"undated import"}');
INSERT INTO "change_steps" VALUES(5,5,'{"saved_at":"2027-01-04T19:26:33.474482Z"}','{"stars":1.5,"rated_at":"2027-01-04T19:26:35.032052Z","source":"undated import"}');
INSERT INTO "change_steps" VALUES(6,6,'{}','{"stars":4.0,"rated_at":"2024-03-03T12:00:00Z","source":"command","seen_at":"2024-03-03T12:00:00Z","viewings":[{"day":"2024-03-03","stars":4.0}]}');
INSERT INTO "change_steps" VALUES(7,7,'{}','{"stars":4.0,"rated_at":"2027-01-04T19:26:41.521461Z","source":"conversation"}');
INSERT INTO "change_steps" VALUES(8,9,'{}','{"stars":4.0,"rated_at":"2027-01-04T19:26:43.311840Z","source":"button","seen_at":"2026-01-01T12:00:00Z","viewings":[{"day":"2026-01-01","stars":4.0}]}');
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	made_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "changes" VALUES(1,1456074443980800029,1799090793296173);
INSERT INTO "changes" VALUES(2,1456074443980800029,1799090793474345);
INSERT INTO "changes" VALUES(3,1456074443980800029,1799090794769017);
INSERT INTO "changes" VALUES(4,1456074443980800029,1799090794946286);
INSERT INTO "changes" VALUES(5,1456074443980800029,1799090795041478);
INSERT INTO "changes" VALUES(6,1456074443980800029,1799090795594832);
INSERT INTO "changes" VALUES(7,1456074443980800029,1799090801521338);
INSERT INTO "changes" VALUES(8,1456074443980800029,1799090803311650);
CREATE TABLE chores (
	name TEXT NOT NULL, 
	due_at BIGINT NOT NULL, 
	backlog JSON NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "chores" VALUES('releases',1799695604148964,'[]');
CREATE TABLE club_members (
	member_id BIGINT NOT NULL, 
	guild_id BIGINT NOT NULL, 
	notified BOOLEAN NOT NULL, 
	predicted BOOLEAN NOT NULL, 
	PRIMARY KEY (member_id, guild_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "club_members" VALUES(1456074443980800029,1456074443980800024,0,1);
CREATE TABLE club_queue (
	guild_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	member_id BIGINT, 
	member_name TEXT, 
	added_at BIGINT NOT NULL, 
	wanted_at BIGINT NOT NULL, 
	PRIMARY KEY (guild_id, film_id), 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "club_queue" VALUES(1456074443980800024,9,1456074443980800029,NULL,1767225600000000,1767225600000000);
INSERT INTO "club_queue" VALUES(1456074443980800024,2,1456074443980800029,NULL,1767225600000000,1767225600000000);
CREATE TABLE clubs (
	guild_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	organiser_id BIGINT, 
	calendar TEXT NOT NULL, 
	method TEXT NOT NULL, 
	paused TEXT, 
	active_since BIGINT NOT NULL, 
	role_id BIGINT, 
	digest_at BIGINT, 
	message_id BIGINT, 
	news TEXT, 
	news_at BIGINT, 
	due_at BIGINT, 
	PRIMARY KEY (guild_id), 
	FOREIGN KEY(organiser_id) REFERENCES members (id) ON DELETE SET NULL
);
INSERT INTO "clubs" VALUES(1456074443980800024,1456074443980800027,1456074443980800029,'{"rule":{"weekdays":[4],"nth":[],"every":1,"at":"20:00:00","past_midnight":false,"zone":"Europe/London","first":"2026-01-02"},"vote":"P3D","opened":"2026-01-02","skipped":[],"moved":{},"themes":{}}','turns',NULL,1767225600000000,NULL,NULL,1456074443980800101,NULL,1767225600000000,1767643200000000);
CREATE TABLE conversations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	guild_id BIGINT, 
	channel_id BIGINT NOT NULL, 
	message_id BIGINT, 
	state TEXT NOT NULL, 
	used_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "conversations" VALUES(1,1456074443980800029,1456074443980800024,1456074443980800027,NULL,'{"turn":{"request":{"wanted":[{"label":"horror","kind":"genre","terms":[["genre:horror",1.0],["tag:scary",0.39],["tag:creepy",0.2]]}]}},"panel_id":2,"private":true}',1799090794566375);
INSERT INTO "conversations" VALUES(2,1456074443980800029,1456074443980800024,1456074443980800027,1456074443980800057,'{"turn":{"request":{"skipped":[7],"earlier_films":[[7,1.0]]},"focus":7}}',1799090801536907);
CREATE TABLE deletions (
	digest TEXT NOT NULL, 
	salt TEXT NOT NULL, 
	made_at BIGINT NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "deletions" VALUES('ea6579c1d59eee14d2f61223d5eed5a5fc4cf5a1f22df491debd16a90c170c28','85161dc6fd1929a01bb9b145b2efbe23',1799090793221113);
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
INSERT INTO "entries" VALUES(1456074443980800029,1,4.5,1799090793296550,'command',NULL,NULL,NULL,1799090794945422);
INSERT INTO "entries" VALUES(1456074443980800029,4,2.5,1799090795032052,'undated import',NULL,NULL,NULL,1799090795040531);
INSERT INTO "entries" VALUES(1456074443980800029,5,1.5,1799090795032052,'undated import',NULL,NULL,NULL,1799090795040531);
INSERT INTO "entries" VALUES(1456074443980800029,6,4.0,1709467200000000,'command',1709467200000000,NULL,NULL,1799090795595015);
INSERT INTO "entries" VALUES(1456074443980800029,7,4.0,1799090801521461,'conversation',NULL,NULL,NULL,1799090801521485);
INSERT INTO "entries" VALUES(1456074443980800029,9,4.0,1799090803311840,'button',1767268800000000,NULL,NULL,1799090803311854);
INSERT INTO "entries" VALUES(1456074443980800029,168,3.5,1582156800000000,'import',NULL,NULL,NULL,1799090794763087);
CREATE TABLE film_details (
	film_id INTEGER NOT NULL, 
	details TEXT, 
	changed_at BIGINT, 
	due_at BIGINT NOT NULL, 
	discovered BOOLEAN NOT NULL, 
	PRIMARY KEY (film_id), 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "film_details" VALUES(3,'{"wikidata_id":1,"title":"Night Terror Cedar","minutes":90,"plot":"Dark woods."}',1799090804161444,1799090804149992,0);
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
	merged_into INTEGER, unlisted BOOLEAN, 
	FOREIGN KEY(added_by) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(merged_into) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "films" VALUES(1,'Night Terror Ash',1980,'["Horror"]',1,1,101,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(2,'Night Terror Birch',1981,'["Horror"]',2,2,102,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(3,'Night Terror Cedar',1982,'["Horror"]',3,3,103,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(4,'Night Terror Elm',1983,'["Horror"]',4,4,104,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(5,'Night Terror Fir',1984,'["Horror"]',5,5,105,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(6,'Night Terror Hazel',1985,'["Horror"]',6,6,106,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(7,'Night Terror Larch',1986,'["Horror"]',7,7,107,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(8,'Night Terror Maple',1987,'["Horror"]',8,8,108,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(9,'Alba the Puppy',1988,'["Children"]',9,9,109,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(10,'Bruno the Puppy',1989,'["Children"]',10,10,110,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(11,'Coco the Puppy',1990,'["Children"]',11,11,111,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(12,'Dot the Puppy',1991,'["Children"]',12,12,112,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(13,'Echo the Puppy',1992,'["Children"]',13,13,113,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(14,'Fudge the Puppy',1993,'["Children"]',14,14,114,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(15,'Gus the Puppy',1994,'["Children"]',15,15,115,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(16,'Honey the Puppy',1995,'["Children"]',16,16,116,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(17,'The Unseen Cut',1996,'["Drama"]',17,17,117,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(18,'Parasite',2019,'["Thriller", "Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(19,'Barbie',2023,'["Comedy", "Fantasy", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(20,'Oppenheimer',2023,'["Drama", "History"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(21,'Everything Everywhere All at Once',2022,'["Sci-Fi", "Comedy", "Action", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(22,'Spider-Man: Into the Spider-Verse',2018,'["Animation", "Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(23,'Dune',2021,'["Sci-Fi", "Adventure", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(24,'Get Out',2017,'["Horror", "Mystery", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(25,'Joker',2019,'["Crime", "Drama", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(26,'The Batman',2022,'["Crime", "Action", "Mystery", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(27,'Dune: Part Two',2024,'["Sci-Fi", "Adventure", "Action"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(28,'Knives Out',2019,'["Mystery", "Comedy", "Crime"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(29,'The Substance',2024,'["Horror", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(30,'Sinners',2025,'["Horror", "Drama", "Action", "Music"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(31,'Spider-Man: No Way Home',2021,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(32,'Spider-Man: Across the Spider-Verse',2023,'["Animation", "Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(33,'Midsommar',2019,'["Horror", "Drama", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(34,'Lady Bird',2017,'["Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(35,'Avengers: Endgame',2019,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(36,'Once Upon a Time in Hollywood',2019,'["Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(37,'Avengers: Infinity War',2018,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(38,'Poor Things',2023,'["Comedy", "Sci-Fi", "Romance", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(39,'Anora',2024,'["Comedy", "Drama", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(40,'Baby Driver',2017,'["Action", "Crime", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(41,'Challengers',2024,'["Drama", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(42,'Spider-Man: Homecoming',2017,'["Action", "Adventure", "Sci-Fi", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(43,'One Battle After Another',2025,'["Action", "Thriller", "Comedy", "Crime"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(44,'Superman',2025,'["Action", "Sci-Fi", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(45,'Black Panther',2018,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(46,'The Menu',2022,'["Thriller", "Comedy", "Horror"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(47,'Blade Runner 2049',2017,'["Sci-Fi", "Drama", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(48,'Thor: Ragnarok',2017,'["Action", "Comedy", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(49,'Hereditary',2018,'["Horror", "Mystery", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(50,'Glass Onion',2022,'["Mystery", "Comedy", "Crime"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(51,'Saltburn',2023,'["Thriller", "Drama", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(52,'Weapons',2025,'["Horror", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(53,'Spider-Man: Far From Home',2019,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(54,'Nosferatu',2024,'["Horror", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(55,'Call Me by Your Name',2017,'["Romance", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(56,'Guardians of the Galaxy Vol. 2',2017,'["Action", "Adventure", "Sci-Fi", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(57,'Little Women',2019,'["Drama", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(58,'Nope',2022,'["Horror", "Sci-Fi", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(59,'Deadpool & Wolverine',2024,'["Action", "Comedy", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(60,'Coco',2017,'["Animation", "Children", "Fantasy", "Music"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(61,'Jojo Rabbit',2019,'["Comedy", "Drama", "War"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(62,'Doctor Strange in the Multiverse of Madness',2022,'["Action", "Fantasy", "Horror", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(63,'Soul',2020,'["Animation", "Children", "Fantasy", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(64,'It',2017,'["Horror", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(65,'Star Wars: The Last Jedi',2017,'["Sci-Fi", "Action", "Adventure", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(66,'Guardians of the Galaxy Vol. 3',2023,'["Sci-Fi", "Action", "Adventure", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(67,'Avatar: The Way of Water',2022,'["Sci-Fi", "Adventure", "Action"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(68,'Conclave',2024,'["Thriller", "Drama", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(69,'Wicked',2024,'["Musical", "Fantasy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(70,'Mickey 17',2025,'["Sci-Fi", "Comedy", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(71,'A Quiet Place',2018,'["Horror", "Sci-Fi", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(72,'Us',2019,'["Horror", "Thriller", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(73,'Don''t Look Up',2021,'["Comedy", "Sci-Fi", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(74,'The Holdovers',2023,'["Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(75,'Past Lives',2023,'["Drama", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(76,'Frankenstein',2025,'["Drama", "Horror", "Fantasy", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(77,'Dunkirk',2017,'["War", "Action", "History", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(78,'Captain Marvel',2019,'["Action", "Sci-Fi", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(79,'Thor: Love and Thunder',2022,'["Action", "Comedy", "Fantasy", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(80,'Top Gun: Maverick',2022,'["Action", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(81,'The Lighthouse',2019,'["Horror", "Drama", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(82,'Marriage Story',2019,'["Drama", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(83,'Tenet',2020,'["Sci-Fi", "Action", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(84,'Inside Out 2',2024,'["Animation", "Children", "Comedy", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(85,'Marty Supreme',2025,'["Drama", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(86,'Ant-Man and the Wasp',2018,'["Action", "Comedy", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(87,'Deadpool 2',2018,'["Action", "Comedy", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(88,'Venom',2018,'["Action", "Sci-Fi", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(89,'Uncut Gems',2019,'["Thriller", "Crime", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(90,'Black Widow',2021,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(91,'The Banshees of Inisherin',2022,'["Drama", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(92,'Anatomy of a Fall',2023,'["Drama", "Mystery", "Crime"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(93,'Five Nights at Freddy''s',2023,'["Horror", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(94,'Killers of the Flower Moon',2023,'["Crime", "Drama", "History", "Western"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(95,'Longlegs',2024,'["Horror", "Crime", "Mystery", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(96,'Logan',2017,'["Action", "Drama", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(97,'1917',2019,'["War", "Action", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(98,'Aftersun',2022,'["Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(99,'Don''t Worry Darling',2022,'["Thriller", "Mystery", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(100,'Pearl',2022,'["Horror", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(101,'Puss in Boots: The Last Wish',2022,'["Animation", "Adventure", "Comedy", "Children"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(102,'X',2022,'["Horror", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(103,'The Shape of Water',2017,'["Fantasy", "Romance", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(104,'Shang-Chi and the Legend of the Ten Rings',2021,'["Action", "Fantasy", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(105,'The Suicide Squad',2021,'["Action", "Comedy", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(106,'Bugonia',2025,'["Thriller", "Comedy", "Sci-Fi", "Crime"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(107,'Star Wars: The Rise of Skywalker',2019,'["Sci-Fi", "Action", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(108,'Encanto',2021,'["Animation", "Musical", "Fantasy", "Children"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(109,'Bullet Train',2022,'["Action", "Comedy", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(110,'The Whale',2022,'["Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(111,'Anyone but You',2023,'["Romance", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(112,'Beauty and the Beast',2017,'["Fantasy", "Musical", "Romance", "Children"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(113,'Bohemian Rhapsody',2018,'["Drama", "Music"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(114,'It Chapter Two',2019,'["Horror", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(115,'Eternals',2021,'["Sci-Fi", "Action", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(116,'Smile',2022,'["Horror", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(117,'The Super Mario Bros. Movie',2023,'["Animation", "Adventure", "Children", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(118,'Beetlejuice Beetlejuice',2024,'["Comedy", "Fantasy", "Horror"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(119,'Civil War',2024,'["War", "Thriller", "Action", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(120,'The Fantastic Four: First Steps',2025,'["Action", "Sci-Fi", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(121,'Thunderbolts*',2025,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(122,'Wake Up Dead Man',2025,'["Mystery", "Crime", "Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(123,'Wonder Woman',2017,'["Action", "Adventure", "Fantasy", "War"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(124,'Incredibles 2',2018,'["Animation", "Action", "Children", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(125,'Toy Story 4',2019,'["Animation", "Children", "Adventure", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(126,'Luca',2021,'["Animation", "Comedy", "Children", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(127,'The Boy and the Heron',2023,'["Animation", "Fantasy", "Adventure", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(128,'The Wild Robot',2024,'["Animation", "Children", "Sci-Fi", "Adventure"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(129,'A Minecraft Movie',2025,'["Comedy", "Adventure", "Children", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(130,'The Black Phone',2021,'["Horror", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(131,'Free Guy',2021,'["Comedy", "Action", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(132,'Barbarian',2022,'["Horror", "Mystery", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(133,'Talk to Me',2022,'["Horror", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(134,'Asteroid City',2023,'["Comedy", "Drama", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(135,'Bottoms',2023,'["Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(136,'The Zone of Interest',2023,'["Drama", "History", "War"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(137,'28 Years Later',2025,'["Horror", "Thriller", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(138,'F1',2025,'["Action", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(139,'Three Billboards Outside Ebbing, Missouri',2017,'["Drama", "Crime", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(140,'Isle of Dogs',2018,'["Animation", "Adventure", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(141,'Booksmart',2019,'["Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(142,'Portrait of a Lady on Fire',2019,'["Romance", "Drama", "History"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(143,'The Worst Person in the World',2021,'["Drama", "Romance", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(144,'M3GAN',2022,'["Horror", "Sci-Fi", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(145,'Wonka',2023,'["Musical", "Fantasy", "Comedy", "Children"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(146,'Alien: Romulus',2024,'["Horror", "Sci-Fi", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(147,'Gladiator II',2024,'["Action", "Adventure", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(148,'A Real Pain',2024,'["Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(149,'Aquaman',2018,'["Action", "Adventure", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(150,'Bird Box',2018,'["Thriller", "Horror", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(151,'Aladdin',2019,'["Fantasy", "Musical", "Adventure", "Children"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(152,'Promising Young Woman',2020,'["Thriller", "Drama", "Crime", "Comedy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(153,'Black Panther: Wakanda Forever',2022,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(154,'Bodies Bodies Bodies',2022,'["Comedy", "Horror", "Mystery"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(155,'The Hunger Games: The Ballad of Songbirds & Snakes',2023,'["Sci-Fi", "Action", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(156,'The Brutalist',2024,'["Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(157,'The Fall Guy',2024,'["Action", "Comedy", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(158,'Furiosa: A Mad Max Saga',2024,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(159,'Heretic',2024,'["Horror", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(160,'KPop Demon Hunters',2025,'["Animation", "Musical", "Fantasy", "Action"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(161,'The Florida Project',2017,'["Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(162,'BlacKkKlansman',2018,'["Crime", "Comedy", "Drama"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(163,'Shazam!',2019,'["Action", "Comedy", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(164,'Last Night in Soho',2021,'["Horror", "Mystery", "Thriller"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(165,'Turning Red',2022,'["Animation", "Comedy", "Children", "Fantasy"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(166,'The Greatest Showman',2017,'["Musical", "Drama", "Romance"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(167,'Justice League',2017,'["Action", "Adventure", "Sci-Fi"]',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "films" VALUES(168,'Our Wedding Video',2019,'[]',NULL,NULL,NULL,NULL,1456074443980800029,NULL,NULL);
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
INSERT INTO "group_members" VALUES(1,1456074443980800029,'added');
CREATE TABLE group_vetoes (
	group_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	PRIMARY KEY (group_id, member_id, film_id), 
	FOREIGN KEY(group_id) REFERENCES groups (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "group_vetoes" VALUES(1,1456074443980800029,2);
CREATE TABLE groups (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	guild_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	used_at BIGINT NOT NULL
);
INSERT INTO "groups" VALUES(1,1456074443980800024,1456074443980800027,'{"pages":[[[{"movie_id":2,"score":0.6782725494825987,"stars":3.2602267265319824,"because":[],"shares":["Horror"],"member_stars":[],"fits":[]},{"movie_id":9,"score":0.020068131621386463,"stars":4.009450912475586,"because":[],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":3,"score":0.5443950300506751,"stars":3.3292770385742188,"because":[],"shares":["Horror"],"member_stars":[],"fits":[]}],[{"movie_id":8,"score":0.0703745241840747,"stars":3.439438581466675,"because":[],"shares":["Horror"],"member_stars":[],"fits":[]}],[{"movie_id":93,"score":0.02716563254023304,"stars":3.7014973163604736,"because":[],"shares":["Horror"],"member_stars":[],"fits":[]}],[{"movie_id":164,"score":0.017691037096036075,"stars":3.765073299407959,"because":[],"shares":["Horror"],"member_stars":[],"fits":[]}]]],"options":{"strategy":"fair","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"rewatches":false,"watchlists":false,"request":null},"page":0,"made_for":"bbd1ca149e1b7fd248005bf43a24575f81416e4080c2a1c8aafa0115cd8ebbbc"}',1767225600000000);
CREATE TABLE guide_films (
	entry TEXT NOT NULL, 
	film_id INTEGER NOT NULL, 
	PRIMARY KEY (entry), 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "guide_films" VALUES('Parasite (2019)',18);
INSERT INTO "guide_films" VALUES('Barbie (2023)',19);
INSERT INTO "guide_films" VALUES('Oppenheimer (2023)',20);
INSERT INTO "guide_films" VALUES('Everything Everywhere All at Once (2022)',21);
INSERT INTO "guide_films" VALUES('Spider-Man: Into the Spider-Verse (2018)',22);
INSERT INTO "guide_films" VALUES('Dune (2021)',23);
INSERT INTO "guide_films" VALUES('Get Out (2017)',24);
INSERT INTO "guide_films" VALUES('Joker (2019)',25);
INSERT INTO "guide_films" VALUES('The Batman (2022)',26);
INSERT INTO "guide_films" VALUES('Dune: Part Two (2024)',27);
INSERT INTO "guide_films" VALUES('Knives Out (2019)',28);
INSERT INTO "guide_films" VALUES('The Substance (2024)',29);
INSERT INTO "guide_films" VALUES('Sinners (2025)',30);
INSERT INTO "guide_films" VALUES('Spider-Man: No Way Home (2021)',31);
INSERT INTO "guide_films" VALUES('Spider-Man: Across the Spider-Verse (2023)',32);
INSERT INTO "guide_films" VALUES('Midsommar (2019)',33);
INSERT INTO "guide_films" VALUES('Lady Bird (2017)',34);
INSERT INTO "guide_films" VALUES('Avengers: Endgame (2019)',35);
INSERT INTO "guide_films" VALUES('Once Upon a Time in Hollywood (2019)',36);
INSERT INTO "guide_films" VALUES('Avengers: Infinity War (2018)',37);
INSERT INTO "guide_films" VALUES('Poor Things (2023)',38);
INSERT INTO "guide_films" VALUES('Anora (2024)',39);
INSERT INTO "guide_films" VALUES('Baby Driver (2017)',40);
INSERT INTO "guide_films" VALUES('Challengers (2024)',41);
INSERT INTO "guide_films" VALUES('Spider-Man: Homecoming (2017)',42);
INSERT INTO "guide_films" VALUES('One Battle After Another (2025)',43);
INSERT INTO "guide_films" VALUES('Superman (2025)',44);
INSERT INTO "guide_films" VALUES('Black Panther (2018)',45);
INSERT INTO "guide_films" VALUES('The Menu (2022)',46);
INSERT INTO "guide_films" VALUES('Blade Runner 2049 (2017)',47);
INSERT INTO "guide_films" VALUES('Thor: Ragnarok (2017)',48);
INSERT INTO "guide_films" VALUES('Hereditary (2018)',49);
INSERT INTO "guide_films" VALUES('Glass Onion (2022)',50);
INSERT INTO "guide_films" VALUES('Saltburn (2023)',51);
INSERT INTO "guide_films" VALUES('Weapons (2025)',52);
INSERT INTO "guide_films" VALUES('Spider-Man: Far From Home (2019)',53);
INSERT INTO "guide_films" VALUES('Nosferatu (2024)',54);
INSERT INTO "guide_films" VALUES('Call Me by Your Name (2017)',55);
INSERT INTO "guide_films" VALUES('Guardians of the Galaxy Vol. 2 (2017)',56);
INSERT INTO "guide_films" VALUES('Little Women (2019)',57);
INSERT INTO "guide_films" VALUES('Nope (2022)',58);
INSERT INTO "guide_films" VALUES('Deadpool & Wolverine (2024)',59);
INSERT INTO "guide_films" VALUES('Coco (2017)',60);
INSERT INTO "guide_films" VALUES('Jojo Rabbit (2019)',61);
INSERT INTO "guide_films" VALUES('Doctor Strange in the Multiverse of Madness (2022)',62);
INSERT INTO "guide_films" VALUES('Soul (2020)',63);
INSERT INTO "guide_films" VALUES('It (2017)',64);
INSERT INTO "guide_films" VALUES('Star Wars: The Last Jedi (2017)',65);
INSERT INTO "guide_films" VALUES('Guardians of the Galaxy Vol. 3 (2023)',66);
INSERT INTO "guide_films" VALUES('Avatar: The Way of Water (2022)',67);
INSERT INTO "guide_films" VALUES('Conclave (2024)',68);
INSERT INTO "guide_films" VALUES('Wicked (2024)',69);
INSERT INTO "guide_films" VALUES('Mickey 17 (2025)',70);
INSERT INTO "guide_films" VALUES('A Quiet Place (2018)',71);
INSERT INTO "guide_films" VALUES('Us (2019)',72);
INSERT INTO "guide_films" VALUES('Don''t Look Up (2021)',73);
INSERT INTO "guide_films" VALUES('The Holdovers (2023)',74);
INSERT INTO "guide_films" VALUES('Past Lives (2023)',75);
INSERT INTO "guide_films" VALUES('Frankenstein (2025)',76);
INSERT INTO "guide_films" VALUES('Dunkirk (2017)',77);
INSERT INTO "guide_films" VALUES('Captain Marvel (2019)',78);
INSERT INTO "guide_films" VALUES('Thor: Love and Thunder (2022)',79);
INSERT INTO "guide_films" VALUES('Top Gun: Maverick (2022)',80);
INSERT INTO "guide_films" VALUES('The Lighthouse (2019)',81);
INSERT INTO "guide_films" VALUES('Marriage Story (2019)',82);
INSERT INTO "guide_films" VALUES('Tenet (2020)',83);
INSERT INTO "guide_films" VALUES('Inside Out 2 (2024)',84);
INSERT INTO "guide_films" VALUES('Marty Supreme (2025)',85);
INSERT INTO "guide_films" VALUES('Ant-Man and the Wasp (2018)',86);
INSERT INTO "guide_films" VALUES('Deadpool 2 (2018)',87);
INSERT INTO "guide_films" VALUES('Venom (2018)',88);
INSERT INTO "guide_films" VALUES('Uncut Gems (2019)',89);
INSERT INTO "guide_films" VALUES('Black Widow (2021)',90);
INSERT INTO "guide_films" VALUES('The Banshees of Inisherin (2022)',91);
INSERT INTO "guide_films" VALUES('Anatomy of a Fall (2023)',92);
INSERT INTO "guide_films" VALUES('Five Nights at Freddy''s (2023)',93);
INSERT INTO "guide_films" VALUES('Killers of the Flower Moon (2023)',94);
INSERT INTO "guide_films" VALUES('Longlegs (2024)',95);
INSERT INTO "guide_films" VALUES('Logan (2017)',96);
INSERT INTO "guide_films" VALUES('1917 (2019)',97);
INSERT INTO "guide_films" VALUES('Aftersun (2022)',98);
INSERT INTO "guide_films" VALUES('Don''t Worry Darling (2022)',99);
INSERT INTO "guide_films" VALUES('Pearl (2022)',100);
INSERT INTO "guide_films" VALUES('Puss in Boots: The Last Wish (2022)',101);
INSERT INTO "guide_films" VALUES('X (2022)',102);
INSERT INTO "guide_films" VALUES('The Shape of Water (2017)',103);
INSERT INTO "guide_films" VALUES('Shang-Chi and the Legend of the Ten Rings (2021)',104);
INSERT INTO "guide_films" VALUES('The Suicide Squad (2021)',105);
INSERT INTO "guide_films" VALUES('Bugonia (2025)',106);
INSERT INTO "guide_films" VALUES('Star Wars: The Rise of Skywalker (2019)',107);
INSERT INTO "guide_films" VALUES('Encanto (2021)',108);
INSERT INTO "guide_films" VALUES('Bullet Train (2022)',109);
INSERT INTO "guide_films" VALUES('The Whale (2022)',110);
INSERT INTO "guide_films" VALUES('Anyone but You (2023)',111);
INSERT INTO "guide_films" VALUES('Beauty and the Beast (2017)',112);
INSERT INTO "guide_films" VALUES('Bohemian Rhapsody (2018)',113);
INSERT INTO "guide_films" VALUES('It Chapter Two (2019)',114);
INSERT INTO "guide_films" VALUES('Eternals (2021)',115);
INSERT INTO "guide_films" VALUES('Smile (2022)',116);
INSERT INTO "guide_films" VALUES('The Super Mario Bros. Movie (2023)',117);
INSERT INTO "guide_films" VALUES('Beetlejuice Beetlejuice (2024)',118);
INSERT INTO "guide_films" VALUES('Civil War (2024)',119);
INSERT INTO "guide_films" VALUES('The Fantastic Four: First Steps (2025)',120);
INSERT INTO "guide_films" VALUES('Thunderbolts* (2025)',121);
INSERT INTO "guide_films" VALUES('Wake Up Dead Man (2025)',122);
INSERT INTO "guide_films" VALUES('Wonder Woman (2017)',123);
INSERT INTO "guide_films" VALUES('Incredibles 2 (2018)',124);
INSERT INTO "guide_films" VALUES('Toy Story 4 (2019)',125);
INSERT INTO "guide_films" VALUES('Luca (2021)',126);
INSERT INTO "guide_films" VALUES('The Boy and the Heron (2023)',127);
INSERT INTO "guide_films" VALUES('The Wild Robot (2024)',128);
INSERT INTO "guide_films" VALUES('A Minecraft Movie (2025)',129);
INSERT INTO "guide_films" VALUES('The Black Phone (2021)',130);
INSERT INTO "guide_films" VALUES('Free Guy (2021)',131);
INSERT INTO "guide_films" VALUES('Barbarian (2022)',132);
INSERT INTO "guide_films" VALUES('Talk to Me (2022)',133);
INSERT INTO "guide_films" VALUES('Asteroid City (2023)',134);
INSERT INTO "guide_films" VALUES('Bottoms (2023)',135);
INSERT INTO "guide_films" VALUES('The Zone of Interest (2023)',136);
INSERT INTO "guide_films" VALUES('28 Years Later (2025)',137);
INSERT INTO "guide_films" VALUES('F1 (2025)',138);
INSERT INTO "guide_films" VALUES('Three Billboards Outside Ebbing, Missouri (2017)',139);
INSERT INTO "guide_films" VALUES('Isle of Dogs (2018)',140);
INSERT INTO "guide_films" VALUES('Booksmart (2019)',141);
INSERT INTO "guide_films" VALUES('Portrait of a Lady on Fire (2019)',142);
INSERT INTO "guide_films" VALUES('The Worst Person in the World (2021)',143);
INSERT INTO "guide_films" VALUES('M3GAN (2022)',144);
INSERT INTO "guide_films" VALUES('Wonka (2023)',145);
INSERT INTO "guide_films" VALUES('Alien: Romulus (2024)',146);
INSERT INTO "guide_films" VALUES('Gladiator II (2024)',147);
INSERT INTO "guide_films" VALUES('A Real Pain (2024)',148);
INSERT INTO "guide_films" VALUES('Aquaman (2018)',149);
INSERT INTO "guide_films" VALUES('Bird Box (2018)',150);
INSERT INTO "guide_films" VALUES('Aladdin (2019)',151);
INSERT INTO "guide_films" VALUES('Promising Young Woman (2020)',152);
INSERT INTO "guide_films" VALUES('Black Panther: Wakanda Forever (2022)',153);
INSERT INTO "guide_films" VALUES('Bodies Bodies Bodies (2022)',154);
INSERT INTO "guide_films" VALUES('The Hunger Games: The Ballad of Songbirds & Snakes (2023)',155);
INSERT INTO "guide_films" VALUES('The Brutalist (2024)',156);
INSERT INTO "guide_films" VALUES('The Fall Guy (2024)',157);
INSERT INTO "guide_films" VALUES('Furiosa: A Mad Max Saga (2024)',158);
INSERT INTO "guide_films" VALUES('Heretic (2024)',159);
INSERT INTO "guide_films" VALUES('KPop Demon Hunters (2025)',160);
INSERT INTO "guide_films" VALUES('The Florida Project (2017)',161);
INSERT INTO "guide_films" VALUES('BlacKkKlansman (2018)',162);
INSERT INTO "guide_films" VALUES('Shazam! (2019)',163);
INSERT INTO "guide_films" VALUES('Last Night in Soho (2021)',164);
INSERT INTO "guide_films" VALUES('Turning Red (2022)',165);
INSERT INTO "guide_films" VALUES('The Greatest Showman (2017)',166);
INSERT INTO "guide_films" VALUES('Justice League (2017)',167);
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
INSERT INTO "letterboxd_links" VALUES(1456074443980800029,'sample',1799090804138322,NULL,0,'{}','{}');
CREATE TABLE list_films (
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	list_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	PRIMARY KEY (member_id, film_id, list_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE, 
	FOREIGN KEY(list_id) REFERENCES lists (id) ON DELETE CASCADE
);
INSERT INTO "list_films" VALUES(1456074443980800029,1,1,1);
CREATE TABLE lists (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "lists" VALUES(1,1456074443980800029,'Mine');
CREATE TABLE members (
	id BIGINT NOT NULL, 
	trains BOOLEAN NOT NULL, 
	told_of_training BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "members" VALUES(1456074443980800029,1,1);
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
INSERT INTO "night_films" VALUES(1,9,1,1456074443980800029);
INSERT INTO "night_films" VALUES(2,2,1,1456074443980800029);
CREATE TABLE night_guests (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, answer TEXT DEFAULT 'going' NOT NULL, 
	PRIMARY KEY (night_id, member_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "night_guests" VALUES(1,1456074443980800029,'going');
INSERT INTO "night_guests" VALUES(2,1456074443980800029,'going');
CREATE TABLE night_predictions (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	stars FLOAT NOT NULL, 
	PRIMARY KEY (night_id, member_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "night_predictions" VALUES(2,1456074443980800029,3.25982666015625);
CREATE TABLE night_ratings (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	stars FLOAT NOT NULL, 
	shown BOOLEAN, 
	PRIMARY KEY (night_id, member_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "night_ratings" VALUES(1,1456074443980800029,4.0,NULL);
CREATE TABLE night_turns (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	passed BOOLEAN NOT NULL, 
	PRIMARY KEY (night_id, member_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "night_turns" VALUES(2,1456074443980800029,0);
CREATE TABLE night_votes (
	night_id INTEGER NOT NULL, 
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, rank INTEGER DEFAULT '1' NOT NULL, 
	PRIMARY KEY (night_id, member_id, film_id), 
	FOREIGN KEY(night_id) REFERENCES nights (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "night_votes" VALUES(1,1456074443980800029,9,1);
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
	event_id BIGINT, method TEXT DEFAULT 'vote' NOT NULL, club_date TEXT, filters TEXT DEFAULT '{}' NOT NULL, nudge_at BIGINT, posts JSON DEFAULT '[]' NOT NULL, picker_name TEXT, score FLOAT, 
	FOREIGN KEY(organiser_id) REFERENCES members (id) ON DELETE SET NULL, 
	FOREIGN KEY(group_id) REFERENCES groups (id) ON DELETE SET NULL, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "nights" VALUES(1,1456074443980800024,1456074443980800027,1456074443980800029,1,'watched',1767225600000000,1767225600000000,9,'votes',NULL,1767225600000000,NULL,1456074443980800082,1456074443980800095,NULL,'vote',NULL,'{}',NULL,'[["result", 1456074443980800090]]',NULL,NULL);
INSERT INTO "nights" VALUES(2,1456074443980800024,1456074443980800027,1456074443980800029,NULL,'planned',1767225600000000,1767384000000000,2,'picker',NULL,1767225600000000,1767382200000000,1456074443980800102,NULL,1456074443980800110,'turns','2026-01-02','{}',1767294000000000,'[["result", 1456074443980800109]]',NULL,NULL);
CREATE TABLE panels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	used_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "panels" VALUES(1,1456074443980800029,'{"pages":[[[{"movie_id":5,"score":0.5402444742287885,"stars":4.4949564933776855,"because":[1],"shares":[],"member_stars":[],"fits":[]},{"movie_id":3,"score":0.42435196885396076,"stars":4.194271087646484,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":7,"score":0.5182157565753348,"stars":4.4009318351745605,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":2,"score":0.46616256545051454,"stars":4.125220775604248,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":6,"score":0.44702766431690394,"stars":4.579010486602783,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":4,"score":0.4443987561397095,"stars":4.681193828582764,"because":[1],"shares":[],"member_stars":[],"fits":[]}]]],"like":null,"by":null,"method":"blend","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"among":null,"passed_over":{},"surprise":null,"request":null}',1799090793500005);
INSERT INTO "panels" VALUES(2,1456074443980800029,'{"pages":[[[{"movie_id":7,"score":0.13682849823068247,"stars":4.4009318351745605,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":2,"score":0.12308449319156042,"stars":4.125220775604248,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":6,"score":0.11803215784149874,"stars":4.579010486602783,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":4,"score":0.11733802696394874,"stars":4.681193828582764,"because":[1],"shares":[],"member_stars":[],"fits":[]}],[{"movie_id":3,"score":0.11204491928851629,"stars":4.194271087646484,"because":[1],"shares":[],"member_stars":[],"fits":[]}]]],"like":null,"by":null,"method":"blend","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"among":null,"passed_over":{},"surprise":null,"request":{"like":[],"unlike":[],"wanted":[{"label":"horror","kind":"genre","terms":[["genre:horror",1.0],["tag:scary",0.39],["tag:creepy",0.2]],"films":[],"loosely":false}],"unwanted":[],"from_year":null,"to_year":null,"min_minutes":null,"max_minutes":null,"age":null,"depth":"balanced","source":"anywhere","order":null,"surprise":null,"between":[],"skipped":[],"earlier_films":[],"earlier_topics":[],"hints":[],"amid_talk":false}}',1799090794563362);
INSERT INTO "panels" VALUES(3,1456074443980800029,'{"file_id":1,"answers":{}}',1799090794793908);
INSERT INTO "panels" VALUES(4,1456074443980800029,'{"service":"table","tally":{"added":1,"changed":0,"unchanged":0,"rated":1,"only_seen":0,"saved":0,"viewings":0,"lists":0,"outdated":0,"undated":0},"unmatched":[{"place":"line 2","title":"Our Wedding Video","year":"2019","reason":"not in the catalogue; kept under this title"}],"skipped":[],"notes":["Columns read: Title, Year, Rating, Date."],"doubts":[],"change_ids":[3],"created":[168],"created_lists":[],"restored":{"opted_out":false,"shared_in":[],"letterboxd":null,"withheld":false},"settled":[],"unmatched_ids":[168],"repeats":0,"reading_id":3,"offers":{},"can_change":true}',1799090794794003);
INSERT INTO "panels" VALUES(5,1456074443980800029,'{"file_id":2,"answers":{}}',1799090794864495);
INSERT INTO "panels" VALUES(6,1456074443980800029,'{"service":"Letterboxd","tally":{"added":0,"changed":1,"unchanged":0,"rated":0,"only_seen":0,"saved":0,"viewings":0,"lists":1,"outdated":0,"undated":0},"unmatched":[],"skipped":[],"notes":[],"doubts":[],"change_ids":[4],"created":[],"created_lists":[1],"restored":{"opted_out":false,"shared_in":[],"letterboxd":null,"withheld":false},"settled":[],"unmatched_ids":[],"repeats":0,"reading_id":null,"offers":{},"can_change":false}',1799090794956965);
INSERT INTO "panels" VALUES(7,1456074443980800029,'{"file_id":3,"answers":{}}',1799090795064779);
INSERT INTO "panels" VALUES(8,1456074443980800029,'{"service":"table","tally":{"added":1,"changed":1,"unchanged":0,"rated":2,"only_seen":0,"saved":0,"viewings":0,"lists":0,"outdated":0,"undated":0},"unmatched":[],"skipped":[],"notes":["Columns read: Title, Rating."],"doubts":[],"change_ids":[5],"created":[],"created_lists":[],"restored":{"opted_out":false,"shared_in":[],"letterboxd":null,"withheld":false},"settled":[],"unmatched_ids":[],"repeats":0,"reading_id":7,"offers":{},"can_change":true}',1799090795064886);
INSERT INTO "panels" VALUES(9,1456074443980800029,'{"lines":[{"state":"rated","film_id":7,"stars":4.0,"others":[2,5,1,3,6],"likely":[],"change_id":7,"later_change_ids":[],"earlier_stars":null,"rejected":[],"looked_up":false,"series":"","watched_on":null,"rewatch":false}],"wish":null}',1799090801521675);
INSERT INTO "panels" VALUES(10,1456074443980800029,'{"pages":[[[{"movie_id":7,"score":0.9653280867126234,"stars":4.388838841612547,"because":[],"shares":["Horror","1980s"],"member_stars":[],"fits":[]}],[{"movie_id":3,"score":0.9540099683513332,"stars":4.182178263144918,"because":[],"shares":["Horror","1980s"],"member_stars":[],"fits":[]}],[{"movie_id":2,"score":0.9525350776141737,"stars":4.113127989956079,"because":[],"shares":["Horror","1980s"],"member_stars":[],"fits":[]}],[{"movie_id":5,"score":0.9397314769616636,"stars":4.482863716559835,"because":[],"shares":["Horror","1980s"],"member_stars":[],"fits":[]}],[{"movie_id":6,"score":0.8887587463491794,"stars":4.567585105583989,"because":[],"shares":["Horror","1980s"],"member_stars":[],"fits":[]}]]],"like":1,"by":null,"method":"blend","depth":"balanced","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""},"among":null,"passed_over":{},"surprise":null,"request":null}',1799090801594821);
INSERT INTO "panels" VALUES(11,1456074443980800029,'{"by":"popular","filters":{"genres":[],"without":[],"from_year":null,"to_year":null,"max_minutes":null,"about":""}}',1799090801733875);
CREATE TABLE server_settings (
	guild_id BIGINT NOT NULL, 
	time_zone TEXT, 
	night_channel_id BIGINT, 
	film_channel_id BIGINT, 
	organisers TEXT NOT NULL, 
	organiser_role_id BIGINT, 
	PRIMARY KEY (guild_id)
);
INSERT INTO "server_settings" VALUES(1456074443980800024,'Europe/London',NULL,NULL,'everyone',NULL);
CREATE TABLE shares (
	member_id BIGINT NOT NULL, 
	guild_id BIGINT NOT NULL, 
	PRIMARY KEY (member_id, guild_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "shares" VALUES(1456074443980800029,1456074443980800024);
CREATE TABLE start_answers (
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	answered_at BIGINT NOT NULL, 
	change_id INTEGER, 
	PRIMARY KEY (member_id, film_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "start_answers" VALUES(1456074443980800029,12,1799090794650842,NULL);
CREATE TABLE viewings (
	member_id BIGINT NOT NULL, 
	film_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	day DATE NOT NULL, 
	stars FLOAT, 
	rewatch BOOLEAN NOT NULL, 
	PRIMARY KEY (member_id, film_id, number), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	FOREIGN KEY(film_id) REFERENCES films (id) ON DELETE CASCADE
);
INSERT INTO "viewings" VALUES(1456074443980800029,6,0,'2024-03-03',4.0,0);
INSERT INTO "viewings" VALUES(1456074443980800029,9,0,'2026-01-01',4.0,0);
CREATE TABLE waiting_files (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id BIGINT NOT NULL, 
	films TEXT NOT NULL, 
	sent_at BIGINT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "waiting_files" VALUES(1,1456074443980800029,'{"service":"table","lines":[],"out_of":null,"other_dates":[""],"tables":[{"header":["title","year","rating","date"],"rows":[{"line":2,"cells":["Our Wedding Video","2019","3.5","2020-02-20"]}],"names":["Title","Year","Rating","Date"]}]}',1799090794793268);
INSERT INTO "waiting_files" VALUES(2,1456074443980800029,'{"service":"table","lines":[],"out_of":null,"other_dates":[""],"tables":[{"header":["title","rating","date"],"rows":[{"line":2,"cells":["Night Terror Birch","3.5","01/02/2024"]}],"names":["Title","Rating","Date"]}]}',1799090794860074);
INSERT INTO "waiting_files" VALUES(3,1456074443980800029,'{"service":"table","lines":[],"out_of":null,"other_dates":[""],"tables":[{"header":["title","rating"],"rows":[{"line":2,"cells":["Night Terror Elm","2.5"]},{"line":3,"cells":["Night Terror Fir","1.5"]}],"names":["Title","Rating"]}]}',1799090795064162);
CREATE TABLE withdrawals (
	member_id BIGINT NOT NULL, 
	consent TEXT NOT NULL, 
	scope_id BIGINT NOT NULL, 
	guild_id BIGINT, 
	made_at BIGINT NOT NULL, 
	PRIMARY KEY (member_id, consent, scope_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "withdrawals" VALUES(1456074443980800029,'sharing',1456074443980800024,1456074443980800024,1799090793248665);
CREATE INDEX ix_films_merged_into ON films (merged_into);
CREATE INDEX ix_films_tmdb_id ON films (tmdb_id);
CREATE INDEX ix_films_added_by ON films (added_by);
CREATE INDEX ix_films_imdb_id ON films (imdb_id);
CREATE INDEX ix_entries_lately ON entries (rated_at, source);
CREATE INDEX ix_entries_film_id ON entries (film_id);
CREATE INDEX ix_changes_made_at ON changes (made_at);
CREATE INDEX ix_changes_member_id ON changes (member_id);
CREATE INDEX ix_change_steps_film_id ON change_steps (film_id);
CREATE INDEX ix_panels_used_at ON panels (used_at);
CREATE INDEX ix_panels_member_id ON panels (member_id);
CREATE INDEX ix_shares_guild_id ON shares (guild_id);
CREATE INDEX ix_start_answers_film_id ON start_answers (film_id);
CREATE INDEX ix_groups_guild_id ON groups (guild_id);
CREATE INDEX ix_groups_used_at ON groups (used_at);
CREATE INDEX ix_group_vetoes_film_id ON group_vetoes (film_id);
CREATE INDEX ix_nights_due_at ON nights (due_at);
CREATE INDEX ix_nights_film_id ON nights (film_id);
CREATE INDEX ix_nights_organiser_id ON nights (organiser_id);
CREATE INDEX ix_nights_guild_id ON nights (guild_id);
CREATE INDEX ix_nights_group_id ON nights (group_id);
CREATE INDEX ix_night_films_film_id ON night_films (film_id);
CREATE INDEX ix_night_films_nominated_by ON night_films (nominated_by);
CREATE INDEX ix_night_votes_film_id ON night_votes (film_id);
CREATE INDEX ix_film_details_changed_at ON film_details (changed_at);
CREATE INDEX ix_film_details_due_at ON film_details (due_at);
CREATE INDEX ix_film_details_film_id ON film_details (film_id);
CREATE INDEX ix_films_wikidata_id ON films (wikidata_id);
CREATE INDEX ix_waiting_files_member_id ON waiting_files (member_id);
CREATE INDEX ix_letterboxd_links_due_at ON letterboxd_links (due_at);
CREATE INDEX ix_withdrawals_guild_id ON withdrawals (guild_id);
CREATE INDEX ix_guide_films_film_id ON guide_films (film_id);
CREATE INDEX ix_viewings_film_id ON viewings (film_id);
CREATE INDEX ix_lists_member_id ON lists (member_id);
CREATE INDEX ix_list_films_list_id ON list_films (list_id);
CREATE INDEX ix_list_films_film_id ON list_films (film_id);
CREATE INDEX ix_conversations_member_id ON conversations (member_id);
CREATE INDEX ix_conversations_used_at ON conversations (used_at);
CREATE INDEX ix_conversations_message_id ON conversations (message_id);
CREATE INDEX ix_conversations_guild_id ON conversations (guild_id);
CREATE INDEX ix_clubs_organiser_id ON clubs (organiser_id);
CREATE INDEX ix_clubs_due_at ON clubs (due_at);
CREATE INDEX ix_club_members_guild_id ON club_members (guild_id);
CREATE INDEX ix_club_queue_member_id ON club_queue (member_id);
CREATE INDEX ix_club_queue_film_id ON club_queue (film_id);
CREATE INDEX ix_nights_starts_at ON nights (starts_at);
CREATE INDEX ix_night_ratings_member_id ON night_ratings (member_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('films',168);
INSERT INTO "sqlite_sequence" VALUES('changes',8);
INSERT INTO "sqlite_sequence" VALUES('panels',11);
INSERT INTO "sqlite_sequence" VALUES('conversations',2);
INSERT INTO "sqlite_sequence" VALUES('waiting_files',3);
INSERT INTO "sqlite_sequence" VALUES('lists',1);
INSERT INTO "sqlite_sequence" VALUES('groups',1);
INSERT INTO "sqlite_sequence" VALUES('nights',2);
COMMIT;
