-- Rooms in every status. Their last changes and the sign-ins' last uses are dated 2100, so that they do not expire.
INSERT INTO accounts VALUES ('Z2VYj7FzoVSUhDPN', 'owner@example.org', 'owner@example.org', 'Owner', '$argon2id$v=19$m=19456,t=2,p=1$+i7AAQGYnJo6srNK4pgjRg$2N27CYq2C+w22uK8IHZy4gCM2R47E/DFhtrz+nXORQ4', FALSE, 1798215870653);
INSERT INTO accounts VALUES ('AHB3OJtUPhLyIZzI', 'member@example.org', 'member@example.org', 'Member', '$argon2id$v=19$m=19456,t=2,p=1$1ngy04dV8rf+ayQCSk2z7w$OgbugQAHTJ0GMkfquDcf55If+nTExd7NJpsc/hPpMNg', FALSE, 1798215870793);
INSERT INTO sign_ins VALUES ('50f4e6ae92f2f6f3243df3524a3f5946f9e8d7cd', 'Z2VYj7FzoVSUhDPN', 1798215870734, 4102444800000);
INSERT INTO sign_ins VALUES ('f26903e20e2cb0b65dfc63b4eea02276f31e0a8a', 'AHB3OJtUPhLyIZzI', 1798215870847, 4102444800000);
INSERT INTO rooms VALUES ('2J4HTY', FALSE, 1, 4102660670850, '{"game":"3x","round":1,"wins":[0,0],"draws":0,"rematch":[false,false]}');
INSERT INTO rooms VALUES ('BZC3H4', FALSE, 5, 4102660670862, '{"game":"4o-b2-c3-a1","round":1,"wins":[0,0],"draws":0,"rematch":[false,false]}');
INSERT INTO rooms VALUES ('DZRTV3', FALSE, 7, 4102660670873, '{"game":"3x-a1-a2-b1-b2-c1","round":1,"wins":[1,0],"draws":0,"rematch":[false,false],"game_id":"ttBTgTdkQBtyKQrf"}');
INSERT INTO rooms VALUES ('TN9T6F', TRUE, 12, 4102660670891, '{"game":"3x-a1-b2-c3-b1-b3-a3-c1-c2-a2","round":1,"wins":[0,0],"draws":1,"rematch":[false,false],"game_id":"PdXqx20c88QRIlRU"}');
INSERT INTO seats VALUES ('2J4HTY', 'Z2VYj7FzoVSUhDPN', NULL, NULL, '{"starter":"host","host":{"is":{"account":"Z2VYj7FzoVSUhDPN"},"name":"Owner"},"guest":null}');
INSERT INTO seats VALUES ('BZC3H4', 'Z2VYj7FzoVSUhDPN', NULL, '78220b4d0ca412953b0f5c00334ce62a83904660', '{"starter":"guest","host":{"is":{"account":"Z2VYj7FzoVSUhDPN"},"name":"Owner"},"guest":{"is":{"cookie":"78220b4d0ca412953b0f5c00334ce62a83904660"},"name":"Gäst 🙂"}}');
INSERT INTO seats VALUES ('DZRTV3', 'Z2VYj7FzoVSUhDPN', 'AHB3OJtUPhLyIZzI', NULL, '{"starter":"host","host":{"is":{"account":"Z2VYj7FzoVSUhDPN"},"name":"Owner"},"guest":{"is":{"account":"AHB3OJtUPhLyIZzI","cookie":"2112abcec13bfbf76058ed00deb877f3971c71dd"},"name":"Member"}}');
INSERT INTO seats VALUES ('TN9T6F', 'Z2VYj7FzoVSUhDPN', NULL, '78220b4d0ca412953b0f5c00334ce62a83904660', '{"starter":"host","host":{"is":{"account":"Z2VYj7FzoVSUhDPN"},"name":"Owner"},"guest":{"is":{"cookie":"78220b4d0ca412953b0f5c00334ce62a83904660"},"name":"Gäst 🙂"}}');
INSERT INTO games VALUES ('ttBTgTdkQBtyKQrf', 'Z2VYj7FzoVSUhDPN', 'Owner', 'AHB3OJtUPhLyIZzI', 'Member', 'host', '3x-a1-a2-b1-b2-c1', NULL, 1798215870873);
INSERT INTO games VALUES ('PdXqx20c88QRIlRU', 'Z2VYj7FzoVSUhDPN', 'Owner', NULL, 'Gäst 🙂', 'host', '3x-a1-b2-c3-b1-b3-a3-c1-c2-a2', NULL, 1798215870889);
