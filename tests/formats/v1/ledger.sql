CREATE TABLE reports (source BLOB PRIMARY KEY, place TEXT NOT NULL UNIQUE, entry TEXT NOT NULL);
CREATE TABLE portfolio (name TEXT PRIMARY KEY, digest TEXT NOT NULL);
INSERT INTO reports VALUES (CAST('/contracts/lease.txt' AS BLOB), 'lease', '{"source": "/contracts/lease.txt", "folder": "lease",
 "content": "5d41", "settings": "7c21", "model": "small.gguf", "files": {"review.json": "9f86", "review.html": "60303"},
 "row": {"reviewed": "2027-01-06", "sentences": 2, "failed": 0,
 "cells": {"Term and renewal": {"Term": {"value": "Renews automatically", "concern": true, "finding": 1}}}}}');
INSERT INTO portfolio VALUES ('portfolio.html', 'fd61');
PRAGMA user_version = 1;
