BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE authors (
	guild_id BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	username TEXT NOT NULL, 
	name_id BIGINT NOT NULL, 
	PRIMARY KEY (guild_id, id)
)
 WITHOUT ROWID

;
INSERT INTO "authors" VALUES(1,5,'newt','newt',-4036438304977304233);
INSERT INTO "authors" VALUES(1,6,'toad','toad',-4010896688377799504);
INSERT INTO "authors" VALUES(1,7,'eel','eel',-1781778007173073080);
INSERT INTO "authors" VALUES(3,6,'toad','toad',-4010896688377799504);
CREATE TABLE channels (
	guild_id BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	enabled BOOLEAN DEFAULT 0 NOT NULL, 
	shared BOOLEAN DEFAULT 0 NOT NULL, 
	since BIGINT, 
	PRIMARY KEY (guild_id, id)
);
INSERT INTO "channels" VALUES(1,2,'général',1,0,99);
INSERT INTO "channels" VALUES(3,4,'channel-4',0,0,NULL);
INSERT INTO "channels" VALUES(1,9,'channel-9',0,0,NULL);
CREATE TABLE consents (
	guild_id BIGINT NOT NULL, 
	author_id BIGINT NOT NULL, 
	member_id BIGINT NOT NULL, 
	allowed BOOLEAN DEFAULT 0 NOT NULL, 
	since BIGINT NOT NULL, 
	chosen BIGINT NOT NULL, 
	forgotten BIGINT, 
	PRIMARY KEY (guild_id, author_id, member_id)
);
INSERT INTO "consents" VALUES(1,-1781778007173073080,7,0,1798907772276,1798907772276,NULL);
INSERT INTO "consents" VALUES(1,7,7,0,1798907772276,1798907772276,NULL);
CREATE TABLE guilds (
	id BIGINT NOT NULL, 
	version BIGINT NOT NULL, 
	floor BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "guilds" VALUES(1,70,70);
INSERT INTO "guilds" VALUES(3,3,3);
CREATE TABLE messages (
	guild_id BIGINT NOT NULL, 
	seq BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	thread_id BIGINT, 
	author_id BIGINT NOT NULL, 
	time BIGINT, 
	text TEXT NOT NULL, 
	reply_to BIGINT, 
	hidden BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (guild_id, seq)
)
 WITHOUT ROWID

;
INSERT INTO "messages" VALUES(1,2,1,2,NULL,5,1700000000000,'everyone knows that the soup 🐸 goes well with any other pond',NULL,0);
INSERT INTO "messages" VALUES(1,3,2,2,NULL,5,1700000000000,'we all agree the soup 🐸 was made for two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,4,3,2,NULL,5,1700000000000,'everyone knows that the soup 🐸 is nothing like my best hat',NULL,0);
INSERT INTO "messages" VALUES(1,5,4,2,NULL,5,1700000000000,'i really think the soup 🐸 goes well with a wet tuesday',NULL,0);
INSERT INTO "messages" VALUES(1,6,5,2,NULL,5,1700000000000,'my sister says the soup 🐸 is nothing like my best hat',NULL,0);
INSERT INTO "messages" VALUES(1,7,6,2,NULL,5,1700000000000,'nobody told me the soup 🐸 goes well with a wet tuesday',NULL,0);
INSERT INTO "messages" VALUES(1,8,7,2,NULL,5,1700000000000,'nobody told me the soup 🐸 is better than two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,9,8,2,NULL,5,1700000000000,'everyone knows that the soup 🐸 is nothing like the old bridge',NULL,0);
INSERT INTO "messages" VALUES(1,10,9,2,NULL,5,1700000000000,'my sister says the soup 🐸 was made for my best hat',NULL,0);
INSERT INTO "messages" VALUES(1,11,10,2,NULL,5,1700000000000,'nobody told me the soup 🐸 is better than the old bridge',NULL,0);
INSERT INTO "messages" VALUES(1,12,11,2,NULL,5,1700000000000,'everyone knows that the soup 🐸 goes well with a wet tuesday',NULL,0);
INSERT INTO "messages" VALUES(1,13,12,2,NULL,5,1700000000000,'nobody told me the soup 🐸 is nothing like any other pond',NULL,0);
INSERT INTO "messages" VALUES(1,14,13,2,NULL,5,1700000000000,'my sister says the soup 🐸 goes well with two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,15,14,2,NULL,5,1700000000000,'nobody told me the soup 🐸 is better than any other pond',NULL,0);
INSERT INTO "messages" VALUES(1,16,15,2,NULL,5,1700000000000,'i really think the soup 🐸 was made for two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,17,16,2,NULL,5,1700000000000,'my sister says the soup 🐸 was made for the old bridge',NULL,0);
INSERT INTO "messages" VALUES(1,18,17,2,NULL,5,1700000000000,'we all agree the soup 🐸 goes well with a wet tuesday',NULL,0);
INSERT INTO "messages" VALUES(1,19,18,2,NULL,5,1700000000000,'i really think the soup 🐸 is nothing like two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,20,19,2,NULL,5,1700000000000,'nobody told me the soup 🐸 was made for any other pond',NULL,0);
INSERT INTO "messages" VALUES(1,21,20,2,NULL,5,1700000000000,'my sister says the soup 🐸 is nothing like two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,22,21,2,NULL,5,1700000000000,'nobody told me the soup 🐸 goes well with my best hat',NULL,0);
INSERT INTO "messages" VALUES(1,23,22,2,NULL,5,1700000000000,'nobody told me the soup 🐸 was made for two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,24,23,2,NULL,5,1700000000000,'i really think the soup 🐸 was made for my best hat',NULL,0);
INSERT INTO "messages" VALUES(1,25,24,2,NULL,5,1700000000000,'my sister says the soup 🐸 was made for any other pond',NULL,0);
INSERT INTO "messages" VALUES(1,26,25,2,NULL,5,1700000000000,'we all agree the soup 🐸 is better than two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,27,26,2,NULL,5,1700000000000,'i really think the soup 🐸 goes well with any other pond',NULL,0);
INSERT INTO "messages" VALUES(1,28,27,2,NULL,5,1700000000000,'everyone knows that the soup 🐸 is better than two cold kettles',NULL,0);
INSERT INTO "messages" VALUES(1,29,28,2,NULL,5,1700000000000,'nobody told me the soup 🐸 is better than a wet tuesday',NULL,0);
INSERT INTO "messages" VALUES(1,30,29,2,NULL,5,1700000000000,'nobody told me the soup 🐸 is nothing like the old bridge',NULL,0);
INSERT INTO "messages" VALUES(1,31,30,2,NULL,5,1700000000000,'nobody told me the soup 🐸 was made for a wet tuesday',NULL,0);
INSERT INTO "messages" VALUES(1,33,31,2,NULL,6,1700000000000,'everyone knows that the zorblat goes well with any other pond',1,0);
INSERT INTO "messages" VALUES(1,34,32,2,NULL,6,1700000000000,'we all agree the zorblat was made for two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,35,33,2,NULL,6,1700000000000,'everyone knows that the zorblat is nothing like my best hat',1,0);
INSERT INTO "messages" VALUES(1,36,34,2,NULL,6,1700000000000,'i really think the zorblat goes well with a wet tuesday',1,0);
INSERT INTO "messages" VALUES(1,37,35,2,NULL,6,1700000000000,'my sister says the zorblat is nothing like my best hat',1,0);
INSERT INTO "messages" VALUES(1,38,36,2,NULL,6,1700000000000,'nobody told me the zorblat goes well with a wet tuesday',1,0);
INSERT INTO "messages" VALUES(1,39,37,2,NULL,6,1700000000000,'nobody told me the zorblat is better than two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,40,38,2,NULL,6,1700000000000,'everyone knows that the zorblat is nothing like the old bridge',1,0);
INSERT INTO "messages" VALUES(1,41,39,2,NULL,6,1700000000000,'my sister says the zorblat was made for my best hat',1,0);
INSERT INTO "messages" VALUES(1,42,40,2,NULL,6,1700000000000,'nobody told me the zorblat is better than the old bridge',1,0);
INSERT INTO "messages" VALUES(1,43,41,2,NULL,6,1700000000000,'everyone knows that the zorblat goes well with a wet tuesday',1,0);
INSERT INTO "messages" VALUES(1,44,42,2,NULL,6,1700000000000,'nobody told me the zorblat is nothing like any other pond',1,0);
INSERT INTO "messages" VALUES(1,45,43,2,NULL,6,1700000000000,'my sister says the zorblat goes well with two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,46,44,2,NULL,6,1700000000000,'nobody told me the zorblat is better than any other pond',1,0);
INSERT INTO "messages" VALUES(1,47,45,2,NULL,6,1700000000000,'i really think the zorblat was made for two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,48,46,2,NULL,6,1700000000000,'my sister says the zorblat was made for the old bridge',1,0);
INSERT INTO "messages" VALUES(1,49,47,2,NULL,6,1700000000000,'we all agree the zorblat goes well with a wet tuesday',1,0);
INSERT INTO "messages" VALUES(1,50,48,2,NULL,6,1700000000000,'i really think the zorblat is nothing like two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,51,49,2,NULL,6,1700000000000,'nobody told me the zorblat was made for any other pond',1,0);
INSERT INTO "messages" VALUES(1,52,50,2,NULL,6,1700000000000,'my sister says the zorblat is nothing like two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,53,51,2,NULL,6,1700000000000,'nobody told me the zorblat goes well with my best hat',1,0);
INSERT INTO "messages" VALUES(1,54,52,2,NULL,6,1700000000000,'nobody told me the zorblat was made for two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,55,53,2,NULL,6,1700000000000,'i really think the zorblat was made for my best hat',1,0);
INSERT INTO "messages" VALUES(1,56,54,2,NULL,6,1700000000000,'my sister says the zorblat was made for any other pond',1,0);
INSERT INTO "messages" VALUES(1,57,55,2,NULL,6,1700000000000,'we all agree the zorblat is better than two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,58,56,2,NULL,6,1700000000000,'i really think the zorblat goes well with any other pond',1,0);
INSERT INTO "messages" VALUES(1,59,57,2,NULL,6,1700000000000,'everyone knows that the zorblat is better than two cold kettles',1,0);
INSERT INTO "messages" VALUES(1,60,58,2,NULL,6,1700000000000,'nobody told me the zorblat is better than a wet tuesday',1,0);
INSERT INTO "messages" VALUES(1,61,59,2,NULL,6,1700000000000,'nobody told me the zorblat is nothing like the old bridge',1,0);
INSERT INTO "messages" VALUES(1,62,60,2,NULL,6,1700000000000,'nobody told me the zorblat was made for a wet tuesday',1,0);
INSERT INTO "messages" VALUES(1,64,61,2,NULL,7,1700000000000,'hidden',NULL,1);
INSERT INTO "messages" VALUES(3,2,62,4,NULL,6,NULL,'zorblat elsewhere',NULL,0);
CREATE TABLE notes (
	guild_id BIGINT NOT NULL, 
	cog TEXT NOT NULL, 
	member_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	value JSON NOT NULL, 
	channel_id BIGINT, 
	thread_id BIGINT, 
	source_id BIGINT, 
	source_author_id BIGINT, 
	time BIGINT NOT NULL, 
	hidden BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (guild_id, cog, member_id, "key")
);
INSERT INTO "notes" VALUES(1,'cog',6,'motto','{"text": "zorblat"}',NULL,NULL,NULL,NULL,1798907772271,0);
CREATE TABLE purges (
	guild_id BIGINT NOT NULL, 
	author_id BIGINT, 
	channel_id BIGINT, 
	"after" BIGINT, 
	"before" BIGINT, 
	made BIGINT NOT NULL
);
INSERT INTO "purges" VALUES(1,NULL,9,NULL,NULL,1798907772290);
CREATE TABLE removals (
	guild_id BIGINT NOT NULL, 
	version BIGINT NOT NULL, 
	seq BIGINT NOT NULL, 
	PRIMARY KEY (guild_id, version, seq)
)
 WITHOUT ROWID

;
CREATE TABLE settings (
	guild_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	PRIMARY KEY (guild_id, name)
);
INSERT INTO "settings" VALUES(1,'blocked_words','["turnip"]');
ANALYZE "sqlite_master";
INSERT INTO "sqlite_stat1" VALUES('messages','messages','10000000 1000000 1');
INSERT INTO "sqlite_stat1" VALUES('messages','messages_by_id','10000000 1000000 1');
INSERT INTO "sqlite_stat1" VALUES('messages','messages_by_author','10000000 1000000 100 1');
INSERT INTO "sqlite_stat1" VALUES('authors','authors','100000 10000 1');
INSERT INTO "sqlite_stat1" VALUES('authors','authors_by_name','100000 2');
CREATE TABLE tombstones (
	guild_id BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	PRIMARY KEY (guild_id, id)
)
 WITHOUT ROWID

;
INSERT INTO "tombstones" VALUES(1,63);
CREATE INDEX authors_by_name ON authors (name_id);
CREATE INDEX messages_by_author ON messages (guild_id, author_id, seq);
CREATE UNIQUE INDEX messages_by_id ON messages (guild_id, id);
CREATE INDEX notes_by_source ON notes (guild_id, source_id);
CREATE INDEX ix_purges_guild_id ON purges (guild_id);
COMMIT;
