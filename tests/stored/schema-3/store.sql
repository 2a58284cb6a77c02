BEGIN TRANSACTION;
CREATE TABLE accounts (
	name VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	password_hash VARCHAR, 
	added DATETIME NOT NULL, 
	CONSTRAINT pk_accounts PRIMARY KEY (name)
);
INSERT INTO "accounts" VALUES('auditor','auditor','$argon2id$v=19$m=65536,t=3,p=4$Ex2Kh0ofty5ahTnqbgfT7w$I2qfzZ6DGoAiPGEKSe881d3drbFWsbn0rdBHdKPJeMU','2030-05-01 02:00:00.000000');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('3');
CREATE TABLE bases (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	columns VARCHAR NOT NULL, 
	example BOOLEAN NOT NULL, 
	CONSTRAINT pk_bases PRIMARY KEY (id), 
	CONSTRAINT uq_bases_name UNIQUE (name)
);
INSERT INTO "bases" VALUES(1,'clinic','["id", "temp", "note", "dx"]',0);
CREATE TABLE batches (
	id INTEGER NOT NULL, 
	base_id INTEGER NOT NULL, 
	notation VARCHAR NOT NULL, 
	CONSTRAINT pk_batches PRIMARY KEY (id), 
	CONSTRAINT fk_batches_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
INSERT INTO "batches" VALUES(1,1,'{}');
INSERT INTO "batches" VALUES(2,1,'{"temp": {}}');
INSERT INTO "batches" VALUES(3,1,'{"temp": {"type": "native"}}');
CREATE TABLE case_blocks (
	base_id INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	first_number INTEGER NOT NULL, 
	last_number INTEGER NOT NULL, 
	case_keys BLOB NOT NULL, 
	ids VARCHAR NOT NULL, 
	cells VARCHAR NOT NULL, 
	salts BLOB NOT NULL, 
	digests BLOB NOT NULL, 
	CONSTRAINT pk_case_blocks PRIMARY KEY (base_id, revision, first_number), 
	CONSTRAINT fk_case_blocks_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
INSERT INTO "case_blocks" VALUES(1,1,1,40,X'0100000001000000010000000200000001000000020000000300000001000000030000000400000001000000040000000500000001000000050000000600000001000000060000000700000001000000070000000800000001000000080000000900000001000000090000000A000000010000000A0000000B000000010000000B0000000C000000010000000C0000000D000000010000000D0000000E000000010000000E0000000F000000010000000F0000001000000001000000100000001100000001000000110000001200000001000000120000001300000001000000130000001400000001000000140000001500000001000000150000001600000001000000160000001700000001000000170000001800000001000000180000001900000001000000190000001A000000010000001A0000001B000000010000001B0000001C000000010000001C0000001D000000010000001D0000001E000000010000001E0000001F000000010000001F000000200000000100000020000000210000000100000021000000220000000100000022000000230000000100000023000000240000000100000024000000250000000100000025000000260000000100000026000000270000000100000027000000280000000100000028000000','MRN0000MRN0001MRN0002MRN0003MRN0004MRN0005MRN0006MRN0008MRN0009MRN0010MRN0011MRN0012MRN0013MRN0014MRN0015MRN0016MRN0017MRN0018MRN0019MRN0020MRN0021MRN0022MRN0023MRN0024MRN0025MRN0026MRN0027MRN0028MRN0029MRN0030MRN0031MRN0032MRN0033MRN0034MRN0035MRN0036MRN0037MRN0038MRN0039','MRN000037.318secret note 0coldMRN000140.135secret note 1fluMRN000237.020secret note 2coldMRN000340.008secret note 3fluMRN000437.407secret note 4coldMRN000540.456secret note 5fluMRN000637.303secret note 6coldMRN000837.272secret note 8coldMRN000940.468secret note 9fluMRN001037.408secret note 10coldMRN001140.001secret note 11fluMRN001237.429secret note 12coldMRN001340.017secret note 13fluMRN001437.365secret note 14coldMRN001540.088secret note 15fluMRN001637.432secret note 16coldMRN001740.271secret note 17fluMRN001837.150secret note 18coldMRN001940.211secret note 19fluMRN002037.014secret note 20coldMRN002140.062secret note 21fluMRN002237.335secret note 22coldMRN002340.324secret note 23fluMRN002437.308secret note 24coldMRN002540.192secret note 25fluMRN002637.499secret note 26coldMRN002740.490secret note 27fluMRN002837.343secret note 28coldMRN002940.325secret note 29fluMRN003037.344secret note 30coldMRN003140.194secret note 31fluMRN003237.068secret note 32coldMRN003340.361secret note 33fluMRN003437.263secret note 34coldMRN003540.155secret note 35fluMRN003637.243secret note 36coldMRN003740.445secret note 37fluMRN003837.467secret note 38coldMRN003940.179secret note 39flu',X'01CD896D870D136F94DCD13EB56319F2CF3AE077F4C2CB38121535BDA6282152BEC3652D8CC70E12C715CB6102646252E7BA911096093C5372AC592D43CAE64F895D42CB23C07DA20DF3D549023A75B41D5D678B5B2A6FC391FD679EFD4942FECB5F56A8BD520B77914EF02A8B76235E0000000000000000000000000000000058F0CDB0A15AA2128343C2F69C91E6391AB01C0614C82710A4D76C073E67A2E0F25F34BE564FA9B6C9FE42B3C4EDF9C21E6C4C407B8A018698878BA34D844589D59C910809FC71732DFD625BF887C556D6CE6176C62D5B21A56ED749E6BCE4438C220E2EF8C3AEFB500DD6C314D9DA8B287B127C6402EDBEF108307A4342B037E50E0A144680C01A283C7949D9B1EC456FDEB195000047515CAF0202F3753080611D9CA1B9342BDD4EDBCFEB414A9CBD06D20A7672E382443568F4285CDE8C7B3C6758FB29A78061D37208F1A42A36ED07D497EC975DF2D5636DCC99DE6F83B279CFBB4C29BDB128946A27ACFFB182210C92E173AD237A4DF869E1F87EC3179148FA4242D9A146851B175782538A680EE240E2707D8E8F79984C9E20A3617885E5C40C6C2B92F62631BE25AE552D5CB6E2FC89A4C664D99A055D18F8FAA7A1CFBE0C5C9C8ACD43CA91649E56A0419568BEB128452675EEC6F0E482EDFFDA1F8D380A4CE2522255C0D210C51D7A898465178B16F2C3D8FD87FB1D8E06D0AE393BE851925E9F7B56943A9DD4B4A48CD36023EB07B8F7BAAA18E8C749ADD90D09667752CD867F712DEA5DAC66396B43BB3E87936235663E639EE78F2EF94CEF4FAFAB8F6E2777B93D531913E8A97CF27BDE4DAFCAC43BFAE1A37C0686343C5CCE3DF36981BB435814C6D4311E860FD012376A5DD19A33365C613E9B077A30542439',X'17B4BD2688F2B9FD1F078B66BA95D3E0CA2BD4C4B8F1DA5119D93BD1652BDB44AA00C3C476A2A318F59112E538362C18E940A480F8ABDE745B21F9EAC24E92E0DE1E23CA9A3033DE9EBC5FBED0C71199340BA9740475ACC06A3DE7B6EAAF9B04A1839AFA769BEB46D9308D4343F83CE972EAD2AFAAD59729F977E87072058BB4E01D7A5E3B25E935583E927ADB761396B8C7EDA6107E02A98F8DAA8E050C1056AF88AE9910CCCEE351476C8067EDD87C2F696DDDF4E35C7CAE3CBAD90FF0A6B7E665AC3BF0255AAC7783A2B9B7B8CCBA497A4AD3197F96287C1B01D2B9E929C7EE36EE40F280D4E0DB47D3FE7F4C0A46DEE70714AD71CCB9085CF0A3D707ED7427C5EE55A1C15FF3975C119EA5332DDDB94F2943B67DF9120D143D386ADA2889DA335FEC21E54226DBE93FA3273BCD3A590566EFA0ABAABCE479398564C17D74D180D44685043C29CCC0103FC258BF798A252E2ECB0BE5617D944A87D26EFA5C29CE06B8AC4FAE59E32D73CD70B108B069A70262BEA30895C0A3BF6FE386A3925A3488DC53DF241A352F18414DCBFA00C262E596EC3FE1D4FB234F8AE8B3828D45E2D0F9E0DD1C6AC5759B9827B58D0C90C9DD2C9F37623EA463C8ED424987854C22FC9636589D7466F820D5D190890B30EE2E10EA20F587825395BB71E16196DCF1574149E17D3AD4E4E38FCBF8F279FFC650B180961B88DA1654197ECCCE4BCABE627BFD7AAB05565F260D1930F19C8F97836E16AD0156B13500F580D97E9E3B38422BAF6138B17E568F714E7F73A9466CE3E37435A103F6CF4047C4A21CF65DB1C04A56C3331594DF7A826D7B768F000A4B02155E6C68A44D31A1BAB342ECA263233007FE8D28FC798CB405A2FCD3F0C29BD3CF044DAC3792B0C337C691F70148AC80BAD6650EC9FDF0622E59CA7D24736EA2CB23F3EB3FB6A873E1DB5B72F5BCAC38DE46CFD9D5C0A5D68DBDD68D9D3E9FADAEBD5A722BBDA1283C6DB01012920CA77AA44A6BCEF8B68EF9AB23FBA36AD47D6EED3D416235D634429DA4D412E64E2173933FDBAD1ADC41BC0895CC6A074681C177B9882FD706DAD981C3B76A961712DE741681931D1F74FD4D3DED6D90C08CD73835A95DF83F27BED80590757AD0692B6FF6B0737AF075532F958AC349139567FB7000417FCA89855434A35AA1DE880925A22B1F9D88250035A6D0A4C0C0E0E6A8A097F79ACB42A11F4BE27C82BDB4F21EDF00D71FC1697218188D1ED2827807EE84F93482B3468E9920F7F672504C67ABA98DD76141C82E6F90AB436932ABE02CC8EDBAF8802876E4411EC3EA5D5A74E4EFBDE87D44C3922E594D9084C34A8AD94728336B9082363B7F4B44ADCA62EDA5D610969D6AF271C8851E96A273D97E2FA93327B8A7D3CC040B4E5D82BC85D974B11EDBC534E039C7E0DFB0BE408BA6536938A0A55FE755D7080A57A0168BD4C8ED307F2B59A98ED10A047E8729293AFE669A36595725B23D5F8BACBA0BB4A640BFE726B3111DE17FB56446474DF5571AE8DCF40EDEFECDA0DAEB1C6AD4C2C8AA7E1B34C58D607E151D56428860FFF81674E10D3F04711119671C6C65C4815C0E0CF4281A6314B2A6AA0B501CAF12A8D8FAD0F4157D78AD971F0043343348CAB327ECCBF223771621B80194C9572F4D52C348D2175BB69A1F49CBFBEF4BCD0C54D95841C64D0D1A0A0A3D4FBEB633A2DB103985D8E1BE4268BF763A6AAF09B19879ABBBFD20C2C7F69C87C949D9112588ECF34C7620DBEDACB73A78D87368E89A57BC249E6BFDE502FB255261B6E525283959BFBF5E03481A1B00');
INSERT INTO "case_blocks" VALUES(1,4,41,44,X'2900000001000000290000002A000000010000002A0000002B000000010000002B0000002C000000010000002C000000','MRN0040MRN0041MRN0042MRN0043','MRN004037.365secret note 40coldMRN004140.347secret note 41fluMRN004237.471secret note 42coldMRN004340.030secret note 43flu',X'6B96A9FF0ECD726580D5090480FEBDFA9394A811BF62FC71A8B875545CD5647E4A328C19F2E2B2E6697FF143DD7F9C801DBDC8D84C4D660B4438640E07696FE3',X'6AABFDB180DCB4DD23F8C5F7B5D0EF32EAFD4DECEB105B4ECBCE9ECBC463855C0F3C4C6A704E67EA6B4DF0FA8243DDF670F51E2373790D33A474D19F518611B3AA5EAB1F86B47CBC76016E3ABB2DF7117317ACE3566D9F79E243B271FFA11EBF7479AD2512E1D4ED020A14CD6542530168060EAB1D9AD839C271C9F192ABAD4A');
INSERT INTO "case_blocks" VALUES(1,5,42,42,X'2A000000020000002A000000','MRN0041','MRN0041040.10secret note 41flu',X'E8C03FF6BBA1D8CC684DC7CB6C7B3597',X'A027AAD43B8B205F1DE389D0DCB7553CA1711AA90DEEF61F9DDCCA950A7BAB66');
INSERT INTO "case_blocks" VALUES(1,7,45,45,X'2D000000030000002D000000','MRN0044','MRN004439.9é, "quoted"flu',X'7FE24201C3E66EB77C228B8C32086D83',X'BB3155190F240633443146AEBABD75602A47E460766C63888173EE82A5533B58');
CREATE TABLE case_marks (
	base_id INTEGER NOT NULL, 
	aspect INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	value INTEGER NOT NULL, 
	CONSTRAINT pk_case_marks PRIMARY KEY (base_id, aspect, revision, number)
)
 WITHOUT ROWID

;
INSERT INTO "case_marks" VALUES(1,0,3,1,1);
INSERT INTO "case_marks" VALUES(1,0,3,2,1);
INSERT INTO "case_marks" VALUES(1,0,3,3,1);
INSERT INTO "case_marks" VALUES(1,0,3,6,1);
INSERT INTO "case_marks" VALUES(1,0,3,7,1);
INSERT INTO "case_marks" VALUES(1,0,3,8,1);
INSERT INTO "case_marks" VALUES(1,0,3,9,1);
INSERT INTO "case_marks" VALUES(1,0,3,10,1);
INSERT INTO "case_marks" VALUES(1,0,3,11,1);
INSERT INTO "case_marks" VALUES(1,0,3,13,1);
INSERT INTO "case_marks" VALUES(1,0,3,15,1);
INSERT INTO "case_marks" VALUES(1,0,3,16,1);
INSERT INTO "case_marks" VALUES(1,0,3,17,1);
INSERT INTO "case_marks" VALUES(1,0,3,18,1);
INSERT INTO "case_marks" VALUES(1,0,3,19,1);
INSERT INTO "case_marks" VALUES(1,0,3,20,1);
INSERT INTO "case_marks" VALUES(1,0,3,21,1);
INSERT INTO "case_marks" VALUES(1,0,3,22,1);
INSERT INTO "case_marks" VALUES(1,0,3,23,1);
INSERT INTO "case_marks" VALUES(1,0,3,24,1);
INSERT INTO "case_marks" VALUES(1,0,3,25,1);
INSERT INTO "case_marks" VALUES(1,0,3,26,1);
INSERT INTO "case_marks" VALUES(1,0,3,29,1);
INSERT INTO "case_marks" VALUES(1,0,3,30,1);
INSERT INTO "case_marks" VALUES(1,0,3,31,1);
INSERT INTO "case_marks" VALUES(1,0,3,32,1);
INSERT INTO "case_marks" VALUES(1,0,3,33,1);
INSERT INTO "case_marks" VALUES(1,0,3,34,1);
INSERT INTO "case_marks" VALUES(1,0,3,35,1);
INSERT INTO "case_marks" VALUES(1,0,3,36,1);
INSERT INTO "case_marks" VALUES(1,0,3,37,1);
INSERT INTO "case_marks" VALUES(1,0,3,38,1);
INSERT INTO "case_marks" VALUES(1,0,3,40,1);
INSERT INTO "case_marks" VALUES(1,0,6,43,2);
INSERT INTO "case_marks" VALUES(1,0,8,1,0);
INSERT INTO "case_marks" VALUES(1,0,8,2,0);
INSERT INTO "case_marks" VALUES(1,0,8,3,0);
INSERT INTO "case_marks" VALUES(1,0,8,6,0);
INSERT INTO "case_marks" VALUES(1,0,8,7,0);
INSERT INTO "case_marks" VALUES(1,0,8,8,0);
INSERT INTO "case_marks" VALUES(1,0,8,9,0);
INSERT INTO "case_marks" VALUES(1,0,8,10,0);
INSERT INTO "case_marks" VALUES(1,0,8,11,0);
INSERT INTO "case_marks" VALUES(1,0,8,13,0);
INSERT INTO "case_marks" VALUES(1,0,8,15,0);
INSERT INTO "case_marks" VALUES(1,0,8,16,0);
INSERT INTO "case_marks" VALUES(1,0,8,17,0);
INSERT INTO "case_marks" VALUES(1,0,8,18,0);
INSERT INTO "case_marks" VALUES(1,0,8,19,0);
INSERT INTO "case_marks" VALUES(1,0,8,20,0);
INSERT INTO "case_marks" VALUES(1,0,8,21,0);
INSERT INTO "case_marks" VALUES(1,0,8,22,0);
INSERT INTO "case_marks" VALUES(1,0,8,23,0);
INSERT INTO "case_marks" VALUES(1,0,8,24,0);
INSERT INTO "case_marks" VALUES(1,0,8,25,0);
INSERT INTO "case_marks" VALUES(1,0,8,26,0);
INSERT INTO "case_marks" VALUES(1,0,8,29,0);
INSERT INTO "case_marks" VALUES(1,0,8,30,0);
INSERT INTO "case_marks" VALUES(1,0,8,31,0);
INSERT INTO "case_marks" VALUES(1,0,8,32,0);
INSERT INTO "case_marks" VALUES(1,0,8,33,0);
INSERT INTO "case_marks" VALUES(1,0,8,34,0);
INSERT INTO "case_marks" VALUES(1,0,8,35,0);
INSERT INTO "case_marks" VALUES(1,0,8,36,0);
INSERT INTO "case_marks" VALUES(1,0,8,37,0);
INSERT INTO "case_marks" VALUES(1,0,8,38,0);
INSERT INTO "case_marks" VALUES(1,0,8,40,0);
INSERT INTO "case_marks" VALUES(1,0,9,8,3);
INSERT INTO "case_marks" VALUES(1,1,2,28,1);
CREATE TABLE case_uses (
	id INTEGER NOT NULL, 
	base_id INTEGER NOT NULL, 
	"query" VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	outcome VARCHAR NOT NULL, 
	asked_by INTEGER, 
	CONSTRAINT pk_case_uses PRIMARY KEY (id), 
	CONSTRAINT fk_case_uses_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
INSERT INTO "case_uses" VALUES(1,1,'376f7da7412ebb1d40c8b7d5',12,'2030-05-03 02:00:00.000000','accepted',45);
INSERT INTO "case_uses" VALUES(2,1,'5b70600cb7c409f9d8a550f6',41,'2030-05-03 02:00:00.000000','retrieved',NULL);
INSERT INTO "case_uses" VALUES(3,1,'376f7da7412ebb1d40c8b7d5',12,'2030-05-03 02:00:00.000000','retrieved',NULL);
CREATE TABLE counters (
	name VARCHAR NOT NULL, 
	last INTEGER NOT NULL, 
	CONSTRAINT pk_counters PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('bases',1);
INSERT INTO "counters" VALUES('definitions',1);
INSERT INTO "counters" VALUES('batches',3);
INSERT INTO "counters" VALUES('runs',1);
INSERT INTO "counters" VALUES('plans',2);
INSERT INTO "counters" VALUES('tombstones',1);
CREATE TABLE decisions (
	id INTEGER NOT NULL, 
	status VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	actor VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	override VARCHAR NOT NULL, 
	revision INTEGER, 
	CONSTRAINT pk_decisions PRIMARY KEY (id), 
	CONSTRAINT fk_decisions_id FOREIGN KEY(id) REFERENCES plans (id)
);
INSERT INTO "decisions" VALUES(1,'superseded','2030-05-02 02:00:00.000000','engineer','python','Amended by plan 2.','',NULL);
INSERT INTO "decisions" VALUES(2,'committed','2030-05-02 02:00:00.000000','engineer','python','A rare course.','',3);
CREATE TABLE definitions (
	id INTEGER NOT NULL, 
	base_id INTEGER NOT NULL, 
	content VARCHAR NOT NULL, 
	CONSTRAINT pk_definitions PRIMARY KEY (id), 
	CONSTRAINT fk_definitions_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
INSERT INTO "definitions" VALUES(1,1,'{"policy":"cnn","objective":"smallest","seed":0,"headroom":0.04,"master_symptoms":[],"guards":{"accuracy_loss":1.0,"balanced_accuracy_loss":1.0,"recall_loss":5.0,"significant_recall_loss":2.0,"error_loss":5.0,"measurable_size":10,"class_floor":3,"max_removed_share":null,"grace_days":null,"min_neighbours_kept":null,"classes":{}},"clustering":{"clusters":"classes","pivots":1,"support_share":0.5},"rules":{"depth":5,"min_cases":5,"min_gain":0.01,"per_cluster":false,"min_similarity":0.25,"severities":{}},"similarity":{"measure":"heom","weights":{},"order":{},"network":null,"numbers":null,"local":{},"text":{"language":"porter","stop_words":null,"synonyms":{},"ontology":{},"boost":2.0}},"reasoner":{"kind":"neighbours","k":1,"votes":"plain","taxonomy":null},"solution":null,"evaluation":{"folds":3,"repeats":1,"class_order":[]},"simulated":false,"description":"Simulated colds and flu.","label":"dx","id":"id","subject":null,"visit":null,"outcome":null,"columns":{"temp":"number","note":"ignore"},"missing":{},"exact":[],"reading":{"encoding":null,"sheet":null,"header":null,"decimal":null,"dates":null},"protect":[],"auto_commit":false,"schedule":{"scan":null,"timezone":null,"after_retaining":null,"time_limit_minutes":null,"cluster":null},"fuzzy":null,"source":null,"target":null}');
CREATE TABLE events (
	number INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	actor VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	action VARCHAR NOT NULL, 
	base VARCHAR, 
	reason VARCHAR NOT NULL, 
	details VARCHAR NOT NULL, 
	salt VARCHAR NOT NULL, 
	text_digest VARCHAR NOT NULL, 
	previous VARCHAR NOT NULL, 
	hash VARCHAR NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (number)
);
INSERT INTO "events" VALUES(1,'2030-05-01 02:00:00.000000','engineer','python','import','clinic','','{"active": 40, "auto_commit": false, "cases": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40], "changed": 40, "loosened": [], "revision": 1}','11edf9c71e1041f11803ca7463a48a22','c9ec394dffd2812e42399d46b20d1b3662650d297c43d6ec94eceddab8a97bd1','','f15e687a3db176baf458b5e0787db694ec7e1e5619a96ae863616db77180684b');
INSERT INTO "events" VALUES(2,'2030-05-01 02:00:00.000000','engineer','python','add user',NULL,'','{"role": "auditor", "user": "auditor"}','34bef16679235338e25ab10511682f5f','2591fda9ef74db6b04d4c69e6b382454a44a9da672edbb5fad88c39388abcf3b','f15e687a3db176baf458b5e0787db694ec7e1e5619a96ae863616db77180684b','5893a56b26438883a60f1a368568d324693cd61289e7e2813ba5b881bde28731');
INSERT INTO "events" VALUES(3,'2030-05-01 02:00:00.000000','engineer','python','rules-learn','clinic','','{"dropped": 0, "restores": null, "rules": 2, "version": 1}','52426b5df92bf4ee8020b2bd095b6958','888cd075a3c45ab58ad651fae346fa65753a33d787a0fc62923e4d2511a2fc8d','5893a56b26438883a60f1a368568d324693cd61289e7e2813ba5b881bde28731','99fe47624638ab0e0c5971724737281e8c660dae640e647bc7980a0fd9073b36');
INSERT INTO "events" VALUES(4,'2030-05-02 02:00:00.000000','engineer','python','scan','clinic','The base is new.','{"objective": "smallest", "plan": 1, "policy": "cnn", "policy_digests": {"cnn": "8e5f098767962af3f6bcfc4826ae11f72f1cd618c8c2ade0a809ea88fc4fca21"}, "report": "clinic/2030-05-02-plan-1.html", "revision": 1, "run": 1, "status": "pending"}','1abb2e8835988884bf782d2aaa9c1fcf','fe0f1aca91ef162c1da7b80ba3b157b21b052df98a801029f152f92339ce6f2e','99fe47624638ab0e0c5971724737281e8c660dae640e647bc7980a0fd9073b36','c7e0c9f7872664e6fb89092dcfd4a4bbf720112c4fc2d6518bc83993f5e95b6b');
INSERT INTO "events" VALUES(5,'2030-05-02 02:00:00.000000','engineer','python','veto','clinic','A rare course.','{"active": 40, "amends": 1, "cases": [28], "changed": 1, "plan": 2, "report": "clinic/2030-05-02-plan-2.html", "revision": 2}','e835dd34f6d4a07bdd9cc4e8cd1ac5cd','89665bc799617b068f82826ea308bb55f5b75fc86ebc704eae0d5e1949be75a9','c7e0c9f7872664e6fb89092dcfd4a4bbf720112c4fc2d6518bc83993f5e95b6b','0af9bd558414c2567154ce4f48a5ea3fa2d26cce7d346b02fb09eb1418226c03');
INSERT INTO "events" VALUES(6,'2030-05-02 02:00:00.000000','engineer','python','commit','clinic','A rare course.','{"active": 7, "automatic": false, "cases": [1, 2, 3, 6, 7, 8, 9, 10, 11, 13, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 40], "changed": 33, "plan": 2, "report": "clinic/2030-05-02-plan-2.html", "revision": 3}','54f175511e9ddccc9dd57e2e8fce7b30','b13efa9c2fd1a0afb73f4ed0e73fe68f0e0f16ba24e83795fe704615ae9a4112','0af9bd558414c2567154ce4f48a5ea3fa2d26cce7d346b02fb09eb1418226c03','f53b9f5cde61bfe407b116a67f3e53e895a90013d56c6308f8d2556f2019ad2d');
INSERT INTO "events" VALUES(7,'2030-05-03 02:00:00.000000','engineer','python','retain','clinic','','{"active": 11, "cases": [41, 42, 43, 44], "changed": 4, "revision": 4}','c5032d18e8b0946e111e07d20b3ba339','c593b350a6cf8a7cb4d8b1d59acd8984c5e70ddf7b2e650d36d352495013936e','f53b9f5cde61bfe407b116a67f3e53e895a90013d56c6308f8d2556f2019ad2d','df31981af14abe4a563214a66568c4522a8aa65d1fc8853faae4b0f4cc0cc34c');
INSERT INTO "events" VALUES(8,'2030-05-03 02:00:00.000000','engineer','python','revise','clinic','Misread.','{"active": 11, "cases": [42], "changed": 1, "columns": ["temp"], "revision": 5}','ce2eb21f2d486b04fb45d103dc28b77b','190d6b43eb0c821c1d171a53f955af66424a4f0db5fbf8fa7d5f0bb135271eb9','df31981af14abe4a563214a66568c4522a8aa65d1fc8853faae4b0f4cc0cc34c','51000a4721742694c3ffa304e1c91ee87fa792e628fc8e901cdac67ed0eb697e');
INSERT INTO "events" VALUES(9,'2030-05-03 02:00:00.000000','engineer','python','invalidate','clinic','Entered twice.','{"active": 10, "cases": [43], "changed": 1, "revision": 6}','d4320ad35b5f9f52bc3de0a4eba6c9c7','72c5bf545d5af2f5e387a005406ed402ab540b0a1b94b6dff2a255d2f52575dc','51000a4721742694c3ffa304e1c91ee87fa792e628fc8e901cdac67ed0eb697e','3cb1f970b1fce8c09a105b49893e1e24f349719b2026e19fc05bce3c171bf069');
INSERT INTO "events" VALUES(10,'2030-05-03 02:00:00.000000','engineer','python','retain','clinic','','{"active": 11, "cases": [45], "changed": 1, "revision": 7}','452b6b5ebb171be1684823fc7a44b59e','18cc2ade132d51c5ecabc742e388e90736e7aa73f4636fc6b61ba6f854108445','3cb1f970b1fce8c09a105b49893e1e24f349719b2026e19fc05bce3c171bf069','f6e9993660573e46755b72a5441fd4a8416c5e1102da759e2753c7ae467f82dc');
INSERT INTO "events" VALUES(11,'2030-05-04 02:00:00.000000','engineer','python','revert','clinic','To compare.','{"active": 44, "cases": [1, 2, 3, 6, 7, 8, 9, 10, 11, 13, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 40], "changed": 33, "revision": 8, "to": 1}','d42e6deaacccfdd7dcc541546c5de357','2bee5b12f9ba63280f7c1abd322f1076d5ae8d1504b5224ebd566c13e9bc7e22','f6e9993660573e46755b72a5441fd4a8416c5e1102da759e2753c7ae467f82dc','7b4f9bdb891848b79540e9c6b0f3d1e79a9e8619549193f7e4a84461741f6b11');
INSERT INTO "events" VALUES(12,'2030-05-04 02:00:00.000000','engineer','python','erase','clinic','[id] withdrew consent.','{"active": 43, "cases": [8], "changed": 1, "revision": 9}','c1a08455bd154d0e20c03020c9354691','83c6357a3cf797e962e65fc925934e41d0a3ef11aaf4d2e6da5a441cfadc5ce0','7b4f9bdb891848b79540e9c6b0f3d1e79a9e8619549193f7e4a84461741f6b11','34604ba1be6b2d48321a24078eb55a4b4369fe458e13c167d593df2c6e878653');
CREATE TABLE ledger (
	id INTEGER NOT NULL, 
	secret BLOB NOT NULL, 
	events INTEGER NOT NULL, 
	head VARCHAR NOT NULL, 
	CONSTRAINT pk_ledger PRIMARY KEY (id)
);
INSERT INTO "ledger" VALUES(1,X'D8F72F97BF342D5A7FF9214C5ED8329162D6B82A10D9ED99E175E3AB482DDAFD',12,'34604ba1be6b2d48321a24078eb55a4b4369fe458e13c167d593df2c6e878653');
CREATE TABLE notices (
	"key" VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_notices PRIMARY KEY ("key")
);
CREATE TABLE plan_changes (
	plan_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	state INTEGER NOT NULL, 
	label VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	doubt FLOAT NOT NULL, 
	stand_in_1 INTEGER NOT NULL, 
	stand_in_2 INTEGER NOT NULL, 
	stand_in_3 INTEGER NOT NULL, 
	CONSTRAINT pk_plan_changes PRIMARY KEY (plan_id, position)
)
 WITHOUT ROWID

;
INSERT INTO "plan_changes" VALUES(1,0,28,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.1365,14,4,12);
INSERT INTO "plan_changes" VALUES(1,1,10,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.1319,14,4,12);
INSERT INTO "plan_changes" VALUES(1,2,6,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.1293,14,4,12);
INSERT INTO "plan_changes" VALUES(1,3,38,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.1269,14,4,12);
INSERT INTO "plan_changes" VALUES(1,4,21,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.1163,5,39,27);
INSERT INTO "plan_changes" VALUES(1,5,3,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.1149,5,39,27);
INSERT INTO "plan_changes" VALUES(1,6,8,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.1083,14,4,12);
INSERT INTO "plan_changes" VALUES(1,7,34,1,'flu','support','The cases that were kept already answer it rightly',0.1073,14,4,12);
INSERT INTO "plan_changes" VALUES(1,8,33,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.1036,5,39,27);
INSERT INTO "plan_changes" VALUES(1,9,30,1,'flu','support','The cases that were kept already answer it rightly',0.0983,14,4,12);
INSERT INTO "plan_changes" VALUES(1,10,24,1,'flu','support','The cases that were kept already answer it rightly',0.098,14,4,12);
INSERT INTO "plan_changes" VALUES(1,11,18,1,'flu','support','The cases that were kept already answer it rightly',0.0839,14,4,12);
INSERT INTO "plan_changes" VALUES(1,12,19,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0827,5,39,27);
INSERT INTO "plan_changes" VALUES(1,13,20,1,'flu','pivot','The cases that were kept already answer it rightly',0.0668,14,4,12);
INSERT INTO "plan_changes" VALUES(1,14,32,1,'flu','support','The cases that were kept already answer it rightly',0.0616,14,4,12);
INSERT INTO "plan_changes" VALUES(1,15,26,1,'flu','support','The cases that were kept already answer it rightly',0.061,14,4,12);
INSERT INTO "plan_changes" VALUES(1,16,40,1,'flu','support','The cases that were kept already answer it rightly',0.057,14,4,12);
INSERT INTO "plan_changes" VALUES(1,17,37,1,'cold','support','The cases that were kept already answer it rightly',0.0561,5,39,27);
INSERT INTO "plan_changes" VALUES(1,18,35,1,'cold','support','The cases that were kept already answer it rightly',0.05,5,39,27);
INSERT INTO "plan_changes" VALUES(1,19,36,1,'flu','support','The cases that were kept already answer it rightly',0.0494,14,4,12);
INSERT INTO "plan_changes" VALUES(1,20,9,1,'cold','support','The cases that were kept already answer it rightly',0.0471,5,39,27);
INSERT INTO "plan_changes" VALUES(1,21,2,1,'flu','support','The cases that were kept already answer it rightly',0.0428,14,4,12);
INSERT INTO "plan_changes" VALUES(1,22,7,1,'cold','pivot','The cases that were kept already answer it rightly',0.0371,5,39,27);
INSERT INTO "plan_changes" VALUES(1,23,25,1,'cold','support','The cases that were kept already answer it rightly',0.0355,5,39,27);
INSERT INTO "plan_changes" VALUES(1,24,1,1,'cold','support','The cases that were kept already answer it rightly',0.0321,5,39,27);
INSERT INTO "plan_changes" VALUES(1,25,16,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0267,14,4,12);
INSERT INTO "plan_changes" VALUES(1,26,23,1,'cold','support','The cases that were kept already answer it rightly',0.0263,5,39,27);
INSERT INTO "plan_changes" VALUES(1,27,29,1,'cold','support','The cases that were kept already answer it rightly',0.0235,5,39,27);
INSERT INTO "plan_changes" VALUES(1,28,31,1,'cold','support','The cases that were kept already answer it rightly',0.0232,5,39,27);
INSERT INTO "plan_changes" VALUES(1,29,22,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0173,14,4,12);
INSERT INTO "plan_changes" VALUES(1,30,15,1,'cold','support','The cases that were kept already answer it rightly',0.0157,5,39,27);
INSERT INTO "plan_changes" VALUES(1,31,17,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0096,5,39,27);
INSERT INTO "plan_changes" VALUES(1,32,13,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0085,5,39,27);
INSERT INTO "plan_changes" VALUES(1,33,11,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0004,5,39,27);
INSERT INTO "plan_changes" VALUES(2,0,21,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.1163,5,39,27);
INSERT INTO "plan_changes" VALUES(2,1,3,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.1149,5,39,27);
INSERT INTO "plan_changes" VALUES(2,2,33,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.1036,5,39,27);
INSERT INTO "plan_changes" VALUES(2,3,19,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0827,5,39,27);
INSERT INTO "plan_changes" VALUES(2,4,18,1,'flu','support','The cases that were kept already answer it rightly',0.0732,28,14,4);
INSERT INTO "plan_changes" VALUES(2,5,20,1,'flu','pivot','The cases that were kept already answer it rightly',0.0668,14,4,12);
INSERT INTO "plan_changes" VALUES(2,6,32,1,'flu','support','The cases that were kept already answer it rightly',0.0616,14,4,12);
INSERT INTO "plan_changes" VALUES(2,7,26,1,'flu','support','The cases that were kept already answer it rightly',0.061,14,4,12);
INSERT INTO "plan_changes" VALUES(2,8,40,1,'flu','support','The cases that were kept already answer it rightly',0.057,14,4,12);
INSERT INTO "plan_changes" VALUES(2,9,37,1,'cold','support','The cases that were kept already answer it rightly',0.0561,5,39,27);
INSERT INTO "plan_changes" VALUES(2,10,24,1,'flu','support','The cases that were kept already answer it rightly',0.0555,28,14,4);
INSERT INTO "plan_changes" VALUES(2,11,30,1,'flu','support','The cases that were kept already answer it rightly',0.0552,28,14,4);
INSERT INTO "plan_changes" VALUES(2,12,35,1,'cold','support','The cases that were kept already answer it rightly',0.05,5,39,27);
INSERT INTO "plan_changes" VALUES(2,13,36,1,'flu','support','The cases that were kept already answer it rightly',0.0494,14,4,12);
INSERT INTO "plan_changes" VALUES(2,14,9,1,'cold','support','The cases that were kept already answer it rightly',0.0471,5,39,27);
INSERT INTO "plan_changes" VALUES(2,15,34,1,'flu','support','The cases that were kept already answer it rightly',0.0431,28,14,4);
INSERT INTO "plan_changes" VALUES(2,16,2,1,'flu','support','The cases that were kept already answer it rightly',0.0428,14,4,12);
INSERT INTO "plan_changes" VALUES(2,17,8,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0418,28,14,4);
INSERT INTO "plan_changes" VALUES(2,18,7,1,'cold','pivot','The cases that were kept already answer it rightly',0.0371,5,39,27);
INSERT INTO "plan_changes" VALUES(2,19,25,1,'cold','support','The cases that were kept already answer it rightly',0.0355,5,39,27);
INSERT INTO "plan_changes" VALUES(2,20,1,1,'cold','support','The cases that were kept already answer it rightly',0.0321,5,39,27);
INSERT INTO "plan_changes" VALUES(2,21,16,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0267,14,4,12);
INSERT INTO "plan_changes" VALUES(2,22,23,1,'cold','support','The cases that were kept already answer it rightly',0.0263,5,39,27);
INSERT INTO "plan_changes" VALUES(2,23,29,1,'cold','support','The cases that were kept already answer it rightly',0.0235,5,39,27);
INSERT INTO "plan_changes" VALUES(2,24,31,1,'cold','support','The cases that were kept already answer it rightly',0.0232,5,39,27);
INSERT INTO "plan_changes" VALUES(2,25,22,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0173,14,4,12);
INSERT INTO "plan_changes" VALUES(2,26,15,1,'cold','support','The cases that were kept already answer it rightly',0.0157,5,39,27);
INSERT INTO "plan_changes" VALUES(2,27,38,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.015,28,14,4);
INSERT INTO "plan_changes" VALUES(2,28,6,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0114,28,14,4);
INSERT INTO "plan_changes" VALUES(2,29,17,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0096,5,39,27);
INSERT INTO "plan_changes" VALUES(2,30,13,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0085,5,39,27);
INSERT INTO "plan_changes" VALUES(2,31,10,1,'flu','auxiliary','The cases that were kept already answer it rightly',0.0074,28,14,4);
INSERT INTO "plan_changes" VALUES(2,32,11,1,'cold','auxiliary','The cases that were kept already answer it rightly',0.0004,5,39,27);
CREATE TABLE plan_figures (
	id INTEGER NOT NULL, 
	findings VARCHAR NOT NULL, 
	scaling VARCHAR NOT NULL, 
	trial BLOB NOT NULL, 
	CONSTRAINT pk_plan_figures PRIMARY KEY (id), 
	CONSTRAINT fk_plan_figures_id FOREIGN KEY(id) REFERENCES plans (id)
);
INSERT INTO "plan_figures" VALUES(1,'{"requested_policy":"cnn","policy":"cnn","steps":["cnn"],"objective":"smallest","evidence":40,"before":40,"after":6,"removals":34,"restorations":0,"protected":0,"vetoed":0,"blocked":false,"guards":[{"guard":"accuracy","label":null,"passed":true,"detail":"Accuracy stays at 100.0%; the limit is a loss of 1 point, counting 0.0 of uncertainty as loss."},{"guard":"balanced accuracy","label":null,"passed":true,"detail":"Balanced accuracy stays at 100.0%; the limit is a loss of 1 point."},{"guard":"recall","label":"cold","passed":true,"detail":"Recall of cold stays at 100.0%; the limit is a loss of 5 points or one case, or of 2 points where chance cannot explain it."},{"guard":"recall","label":"flu","passed":true,"detail":"Recall of flu stays at 100.0%; the limit is a loss of 5 points or one case, or of 2 points where chance cannot explain it."},{"guard":"headline","label":null,"passed":true,"detail":"Independent test: Accuracy stays at 100.0%; the limit is a loss of 1 point."},{"guard":"headline","label":null,"passed":true,"detail":"Independent test: Balanced accuracy stays at 100.0%; the limit is a loss of 1 point."}],"headline":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"selection":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"rescaled":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"range_holders":0,"newest":null,"classes":[{"label":"cold","evidence":20,"before":20,"after":3,"measurable":true,"saved_by_floor":2},{"label":"flu","evidence":20,"before":20,"after":3,"measurable":true,"saved_by_floor":2}],"competitors":[{"policy":"cnn","description":"Keeps only the cases that those already kept answer wrongly.","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":22.50712250712251,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":26.258309591642927,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":32.47863247863248,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":37.51187084520418,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":43.73219373219373,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":48.76543209876543,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":56.267806267806264,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":62.488129154795836,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":69.99050332383666,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":78.77492877492878,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":86.27730294396962,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":96.24881291547958,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":false},{"policy":"master-symptom","description":"Removes misclustered auxiliary cases whose negative master symptoms outnumber their positive ones.","kept_percent":100.0,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":100.0,"nearest_kept":100.0,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":100.0,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":false},{"policy":"footprint","description":"Removes cases whose coverage others provide, and stops before any case is left unsolved.","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":23.992673992673996,"nearest_kept":22.52747252747253,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":22.50712250712251,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":37.51187084520418,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":56.267806267806264,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":78.77492877492878,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":false},{"policy":"random","description":"Keeps half of each class by lot: the baseline that a policy must beat at equal size.","kept_percent":24.97625830959164,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":27.435897435897434,"nearest_kept":22.52747252747253,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":22.50712250712251,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":37.51187084520418,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":51.23456790123457,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":56.267806267806264,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":78.77492877492878,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":true}],"alternatives":[{"objective":"smallest","policy":"cnn","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"passes":true},{"objective":"most-accurate","policy":"cnn","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"passes":true},{"objective":"budget:50%","policy":"cnn","kept_percent":48.76543209876543,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":50.586080586080584,"nearest_kept":45.05494505494505,"mean_errors":{}},"passes":true}],"paper_after":{"cases":6,"misclustered":0,"error_percent":0.0,"spread":0.0006593170000000001,"build_seconds":0.002030831001320621},"response_time":{"before":0.18892200023401529,"after":0.1525879997643642,"queries":500},"survey":{"clusters":[{"label":"flu","size":20,"pivots":1,"support":9,"auxiliary":10,"misclustered":0},{"label":"cold","size":20,"pivots":1,"support":9,"auxiliary":10,"misclustered":0}],"paper":{"cases":40,"misclustered":0,"error_percent":0.0,"spread":0.071792752,"build_seconds":0.0020127329989918508},"picture":{"x":[0.82,-0.84,0.7,0.71,-1.0,0.71,-1.0,0.74,-0.97,0.75,0.78,-0.92,0.79,0.8,0.81,0.81,-0.87,-0.86,0.86,-0.85,-0.83,-0.83,0.89,0.89,-0.82,-0.81,-0.81,0.91,0.91,-0.8,-0.78,-0.78,-0.76,-0.76,0.96,0.96,-0.74,0.97,0.98,-0.72],"y":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"cluster":[0,1,0,0,1,0,1,0,1,0,0,1,0,0,0,0,1,1,0,1,1,1,0,0,1,1,1,0,0,1,1,1,1,1,0,0,1,0,0,1],"role":["pivot","pivot","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","support","auxiliary","support","support","support","support","support","support","support","support","support","support","support","support","support","support","support","support","auxiliary","support","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary"],"removed":[true,true,false,false,true,false,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,false,true,true,true,true,true,false,true,true,false]},"health":{"counts":{"evidence":40,"active":40,"unlabelled":0,"contradictory":0,"likely_mislabelled":0,"duplicates":0,"outliers":0,"empty":0,"competence_groups":2,"thin_classes":0},"contradictions":[],"suspects":[],"duplicates":[],"outliers":[],"empty":[],"largest_groups":[20,20],"thin_classes":[],"reach_bound":32},"symptoms":[{"column":"temp","equals":null,"one_of":null,"above":37.5,"below":null,"at_least":null,"at_most":null,"outside":null}],"symptoms_inferred":true,"notes":[]},"method":"The cases were split into 3 parts, and each part was answered by a base that was chosen and reduced without seeing it. A subject''s cases, and cases with identical features, are held out together.","notes":[]}','{"temp": [37.014, 40.49]}',X'504B03042D000000080000002100F9814C19FFFFFFFFFFFFFFFF090014006172725F302E6E7079010010009A000000000000004F000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46663A9A3A0AB50AE4032E0608600443089311220000504B03042D0000000800000021000F1A0BAFFFFFFFFFFFFFFFFF090014006172725F312E6E7079010010009B0000000000000051000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0646061060044306281B420200504B03042D00000008000000210068ACE192FFFFFFFFFFFFFFFF090014006172725F322E6E7079010010009B0000000000000052000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0606064606106084507006230300504B03042D000000080000002100F9814C19FFFFFFFFFFFFFFFF090014006172725F332E6E7079010010009A000000000000004F000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46663A9A3A0AB50AE4032E0608600443089311220000504B03042D0000000800000021000F1A0BAFFFFFFFFFFFFFFFFF090014006172725F342E6E7079010010009B0000000000000051000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0646061060044306281B420200504B03042D00000008000000210068ACE192FFFFFFFFFFFFFFFF090014006172725F352E6E7079010010009B0000000000000052000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0606064606106084507006230300504B01022D032D000000080000002100F9814C194F0000009A0000000900000000000000000000008001000000006172725F302E6E7079504B01022D032D0000000800000021000F1A0BAF510000009B00000009000000000000000000000080018A0000006172725F312E6E7079504B01022D032D00000008000000210068ACE192520000009B0000000900000000000000000000008001160100006172725F322E6E7079504B01022D032D000000080000002100F9814C194F0000009A0000000900000000000000000000008001A30100006172725F332E6E7079504B01022D032D0000000800000021000F1A0BAF510000009B00000009000000000000000000000080012D0200006172725F342E6E7079504B01022D032D00000008000000210068ACE192520000009B0000000900000000000000000000008001B90200006172725F352E6E7079504B050600000000060006004A010000460300000000');
INSERT INTO "plan_figures" VALUES(2,'{"requested_policy":"cnn","policy":"cnn","steps":["cnn"],"objective":"smallest","evidence":40,"before":40,"after":7,"removals":33,"restorations":0,"protected":0,"vetoed":1,"blocked":false,"guards":[{"guard":"accuracy","label":null,"passed":true,"detail":"Accuracy stays at 100.0%; the limit is a loss of 1 point, counting 0.0 of uncertainty as loss."},{"guard":"balanced accuracy","label":null,"passed":true,"detail":"Balanced accuracy stays at 100.0%; the limit is a loss of 1 point."},{"guard":"recall","label":"cold","passed":true,"detail":"Recall of cold stays at 100.0%; the limit is a loss of 5 points or one case, or of 2 points where chance cannot explain it."},{"guard":"recall","label":"flu","passed":true,"detail":"Recall of flu stays at 100.0%; the limit is a loss of 5 points or one case, or of 2 points where chance cannot explain it."},{"guard":"headline","label":null,"passed":true,"detail":"Independent test: Accuracy stays at 100.0%; the limit is a loss of 1 point."},{"guard":"headline","label":null,"passed":true,"detail":"Independent test: Balanced accuracy stays at 100.0%; the limit is a loss of 1 point."}],"headline":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.974358974358974,"nearest_kept":19.963369963369967,"mean_errors":{}},"selection":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.974358974358974,"nearest_kept":19.963369963369967,"mean_errors":{}},"rescaled":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.974358974358974,"nearest_kept":19.963369963369967,"mean_errors":{}},"range_holders":0,"newest":null,"classes":[{"label":"cold","evidence":20,"before":20,"after":3,"measurable":true,"saved_by_floor":2},{"label":"flu","evidence":20,"before":20,"after":4,"measurable":true,"saved_by_floor":2}],"competitors":[{"policy":"cnn","description":"Keeps only the cases that those already kept answer wrongly.","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":22.50712250712251,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":26.258309591642927,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":32.47863247863248,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":37.51187084520418,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":43.73219373219373,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":48.76543209876543,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":56.267806267806264,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":62.488129154795836,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":69.99050332383666,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":78.77492877492878,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":86.27730294396962,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":96.24881291547958,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":false},{"policy":"master-symptom","description":"Removes misclustered auxiliary cases whose negative master symptoms outnumber their positive ones.","kept_percent":100.0,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":100.0,"nearest_kept":100.0,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":100.0,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":false},{"policy":"footprint","description":"Removes cases whose coverage others provide, and stops before any case is left unsolved.","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":23.992673992673996,"nearest_kept":22.52747252747253,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":22.50712250712251,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":37.51187084520418,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":56.267806267806264,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":78.77492877492878,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":false},{"policy":"random","description":"Keeps half of each class by lot: the baseline that a policy must beat at equal size.","kept_percent":24.97625830959164,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":27.435897435897434,"nearest_kept":22.52747252747253,"mean_errors":{}},"failures":[],"curve":[{"kept_percent":22.50712250712251,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":37.51187084520418,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":51.23456790123457,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":56.267806267806264,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true},{"kept_percent":78.77492877492878,"accuracy":100.0,"balanced_accuracy":100.0,"passes":true}],"baseline":true}],"alternatives":[{"objective":"smallest","policy":"cnn","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"passes":true},{"objective":"most-accurate","policy":"cnn","kept_percent":22.50712250712251,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":18.461538461538463,"nearest_kept":19.963369963369967,"mean_errors":{}},"passes":true},{"objective":"budget:50%","policy":"cnn","kept_percent":48.76543209876543,"comparison":{"cases":40,"accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"balanced_accuracy":{"before":100.0,"after":100.0,"standard_error":0.0},"recalls":{"cold":{"before":100.0,"after":100.0,"standard_error":0.0},"flu":{"before":100.0,"after":100.0,"standard_error":0.0}},"neighbours_kept":50.586080586080584,"nearest_kept":45.05494505494505,"mean_errors":{}},"passes":true}],"paper_after":{"cases":7,"misclustered":0,"error_percent":0.0,"spread":0.018753786999999997,"build_seconds":0.005963849998806836},"response_time":{"before":0.1864380028564483,"after":0.15454999811481684,"queries":500},"survey":{"clusters":[{"label":"flu","size":20,"pivots":1,"support":9,"auxiliary":10,"misclustered":0},{"label":"cold","size":20,"pivots":1,"support":9,"auxiliary":10,"misclustered":0}],"paper":{"cases":40,"misclustered":0,"error_percent":0.0,"spread":0.071792752,"build_seconds":0.0020127329989918508},"picture":{"x":[0.82,-0.84,0.7,0.71,-1.0,0.71,-1.0,0.74,-0.97,0.75,0.78,-0.92,0.79,0.8,0.81,0.81,-0.87,-0.86,0.86,-0.85,-0.83,-0.83,0.89,0.89,-0.82,-0.81,-0.81,0.91,0.91,-0.8,-0.78,-0.78,-0.76,-0.76,0.96,0.96,-0.74,0.97,0.98,-0.72],"y":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"cluster":[0,1,0,0,1,0,1,0,1,0,0,1,0,0,0,0,1,1,0,1,1,1,0,0,1,1,1,0,0,1,1,1,1,1,0,0,1,0,0,1],"role":["pivot","pivot","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","support","auxiliary","support","support","support","support","support","support","support","support","support","support","support","support","support","support","support","support","auxiliary","support","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary"],"removed":[true,true,false,false,true,false,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,false,true,true,true,true,true,false,true,false,false]},"health":{"counts":{"evidence":40,"active":40,"unlabelled":0,"contradictory":0,"likely_mislabelled":0,"duplicates":0,"outliers":0,"empty":0,"competence_groups":2,"thin_classes":0},"contradictions":[],"suspects":[],"duplicates":[],"outliers":[],"empty":[],"largest_groups":[20,20],"thin_classes":[],"reach_bound":32},"symptoms":[{"column":"temp","equals":null,"one_of":null,"above":37.5,"below":null,"at_least":null,"at_most":null,"outside":null}],"symptoms_inferred":true,"notes":[]},"method":"The cases were split into 3 parts, and each part was answered by a base that was chosen and reduced without seeing it. A subject''s cases, and cases with identical features, are held out together.","notes":[]}','{"temp": [37.014, 40.49]}',X'504B03042D000000080000002100F9814C19FFFFFFFFFFFFFFFF090014006172725F302E6E7079010010009A000000000000004F000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46663A9A3A0AB50AE4032E0608600443089311220000504B03042D000000080000002100CFC5856EFFFFFFFFFFFFFFFF090014006172725F312E6E7079010010009B0000000000000050000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0646061060044330032E0200504B03042D00000008000000210068ACE192FFFFFFFFFFFFFFFF090014006172725F322E6E7079010010009B0000000000000052000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0606064606106084507006230300504B03042D000000080000002100F9814C19FFFFFFFFFFFFFFFF090014006172725F332E6E7079010010009A000000000000004F000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46663A9A3A0AB50AE4032E0608600443089311220000504B03042D000000080000002100CFC5856EFFFFFFFFFFFFFFFF090014006172725F342E6E7079010010009B0000000000000050000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0646061060044330032E0200504B03042D00000008000000210068ACE192FFFFFFFFFFFFFFFF090014006172725F352E6E7079010010009B0000000000000052000000000000009BEC17EA1B10C9C850C650AD9E925A9C5CA46EA5A05E9364A8AEA3A09E965F54529498179F5F94920A12774BCC294E058A17672416A402F91A46E63A9A3A0AB50AE4032E0606064606106084507006230300504B01022D032D000000080000002100F9814C194F0000009A0000000900000000000000000000008001000000006172725F302E6E7079504B01022D032D000000080000002100CFC5856E500000009B00000009000000000000000000000080018A0000006172725F312E6E7079504B01022D032D00000008000000210068ACE192520000009B0000000900000000000000000000008001150100006172725F322E6E7079504B01022D032D000000080000002100F9814C194F0000009A0000000900000000000000000000008001A20100006172725F332E6E7079504B01022D032D000000080000002100CFC5856E500000009B00000009000000000000000000000080012C0200006172725F342E6E7079504B01022D032D00000008000000210068ACE192520000009B0000000900000000000000000000008001B70200006172725F352E6E7079504B050600000000060006004A010000440300000000');
CREATE TABLE plans (
	id INTEGER NOT NULL, 
	base_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	amends INTEGER, 
	at DATETIME NOT NULL, 
	policy VARCHAR NOT NULL, 
	blocked BOOLEAN NOT NULL, 
	"before" INTEGER NOT NULL, 
	"after" INTEGER NOT NULL, 
	removals INTEGER NOT NULL, 
	restorations INTEGER NOT NULL, 
	vanished INTEGER NOT NULL, 
	report VARCHAR NOT NULL, 
	CONSTRAINT pk_plans PRIMARY KEY (id), 
	CONSTRAINT fk_plans_base_id FOREIGN KEY(base_id) REFERENCES bases (id), 
	CONSTRAINT fk_plans_run_id FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "plans" VALUES(1,1,1,NULL,'2030-05-02 02:00:00.000000','cnn',0,40,6,34,0,0,'clinic/2030-05-02-plan-1.html');
INSERT INTO "plans" VALUES(2,1,1,1,'2030-05-02 02:00:00.000000','cnn',0,40,7,33,0,0,'clinic/2030-05-02-plan-2.html');
CREATE TABLE publications (
	base_id INTEGER NOT NULL, 
	target VARCHAR NOT NULL, 
	revision INTEGER, 
	at DATETIME, 
	error VARCHAR NOT NULL, 
	CONSTRAINT pk_publications PRIMARY KEY (base_id), 
	CONSTRAINT fk_publications_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
CREATE TABLE retain_keys (
	base_id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	revision INTEGER NOT NULL, 
	CONSTRAINT pk_retain_keys PRIMARY KEY (base_id, "key"), 
	CONSTRAINT fk_retain_keys_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
INSERT INTO "retain_keys" VALUES(1,'c957eb34c653ce0fa8e67eb780574cf431df8644175e4f3b125ca9b45e6d8dac',4);
INSERT INTO "retain_keys" VALUES(1,'d57b63229fe3d57ab76936955b9dd0c2d68ca68a4d42e2fb6e4d689ab6b3db19',7);
CREATE TABLE revisions (
	base_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	action VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	actor VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	plan_id INTEGER, 
	definition_id INTEGER NOT NULL, 
	scaling VARCHAR NOT NULL, 
	chosen_at INTEGER, 
	changed INTEGER NOT NULL, 
	cases INTEGER NOT NULL, 
	active INTEGER NOT NULL, 
	retired INTEGER NOT NULL, 
	invalid INTEGER NOT NULL, 
	most_classes INTEGER, 
	CONSTRAINT pk_revisions PRIMARY KEY (base_id, number), 
	CONSTRAINT fk_revisions_base_id FOREIGN KEY(base_id) REFERENCES bases (id), 
	CONSTRAINT fk_revisions_definition_id FOREIGN KEY(definition_id) REFERENCES definitions (id)
);
INSERT INTO "revisions" VALUES(1,1,'import','2030-05-01 02:00:00.000000','engineer','python','',NULL,1,'{"temp": [37.014, 40.49]}',NULL,40,40,40,0,0,2);
INSERT INTO "revisions" VALUES(1,2,'veto','2030-05-02 02:00:00.000000','engineer','python','A rare course.',2,1,'{"temp": [37.014, 40.49]}',NULL,1,40,40,0,0,2);
INSERT INTO "revisions" VALUES(1,3,'commit','2030-05-02 02:00:00.000000','engineer','python','A rare course.',2,1,'{"temp": [37.014, 40.49]}',1,33,40,7,33,0,2);
INSERT INTO "revisions" VALUES(1,4,'retain','2030-05-03 02:00:00.000000','engineer','python','',NULL,1,'{"temp": [37.014, 40.49]}',1,4,44,11,33,0,4);
INSERT INTO "revisions" VALUES(1,5,'revise','2030-05-03 02:00:00.000000','engineer','python','Misread.',NULL,1,'{"temp": [37.014, 40.49]}',1,1,44,11,33,0,5);
INSERT INTO "revisions" VALUES(1,6,'invalidate','2030-05-03 02:00:00.000000','engineer','python','Entered twice.',NULL,1,'{"temp": [37.014, 40.49]}',1,1,44,10,33,1,5);
INSERT INTO "revisions" VALUES(1,7,'retain','2030-05-03 02:00:00.000000','engineer','python','',NULL,1,'{"temp": [37.014, 40.49]}',1,1,45,11,33,1,6);
INSERT INTO "revisions" VALUES(1,8,'revert','2030-05-04 02:00:00.000000','engineer','python','To compare.',NULL,1,'{"temp": [37.014, 40.49]}',NULL,33,45,44,0,1,6);
INSERT INTO "revisions" VALUES(1,9,'erase','2030-05-04 02:00:00.000000','engineer','python','[id] withdrew consent.',NULL,1,'{"temp": [37.014, 40.49]}',NULL,1,45,43,0,1,6);
CREATE TABLE rule_versions (
	base_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	action VARCHAR NOT NULL, 
	at DATETIME NOT NULL, 
	actor VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	learned_at INTEGER NOT NULL, 
	definition_id INTEGER NOT NULL, 
	restores INTEGER, 
	dropped INTEGER NOT NULL, 
	content VARCHAR NOT NULL, 
	CONSTRAINT pk_rule_versions PRIMARY KEY (base_id, number), 
	CONSTRAINT fk_rule_versions_base_id FOREIGN KEY(base_id) REFERENCES bases (id), 
	CONSTRAINT fk_rule_versions_definition_id FOREIGN KEY(definition_id) REFERENCES definitions (id)
);
INSERT INTO "rule_versions" VALUES(1,1,'learn','2030-05-01 02:00:00.000000','engineer','python','',1,1,NULL,0,'{"forks":[{"learned":{"column":"temp","threshold":38.6995,"categories":[],"missing":"R","missing_meets":false,"is_date":false},"edit":null}],"rules":[{"sub_rules":["L1"],"conclusion":"cold","cluster":0,"by_hand":false},{"sub_rules":["R1"],"conclusion":"flu","cluster":0,"by_hand":false}],"axes":[]}');
CREATE TABLE runs (
	id INTEGER NOT NULL, 
	base_id INTEGER NOT NULL, 
	started DATETIME NOT NULL, 
	finished DATETIME NOT NULL, 
	actor VARCHAR NOT NULL, 
	channel VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	note VARCHAR NOT NULL, 
	revision INTEGER NOT NULL, 
	definition_id INTEGER NOT NULL, 
	active INTEGER NOT NULL, 
	policy VARCHAR NOT NULL, 
	objective VARCHAR NOT NULL, 
	policy_digests VARCHAR NOT NULL, 
	loosened VARCHAR NOT NULL, 
	standing_failed BOOLEAN NOT NULL, 
	data_hash VARCHAR NOT NULL, 
	health VARCHAR, 
	survey_id INTEGER, 
	report VARCHAR, 
	missing BLOB, 
	vanished BLOB, 
	CONSTRAINT pk_runs PRIMARY KEY (id), 
	CONSTRAINT fk_runs_base_id FOREIGN KEY(base_id) REFERENCES bases (id), 
	CONSTRAINT fk_runs_definition_id FOREIGN KEY(definition_id) REFERENCES definitions (id), 
	CONSTRAINT fk_runs_survey_id FOREIGN KEY(survey_id) REFERENCES surveys (id)
);
INSERT INTO "runs" VALUES(1,1,'2030-05-02 02:00:00.000000','2030-05-02 02:00:00.000000','engineer','python','planned','The base is new.',1,1,40,'cnn','smallest','{"cnn": "8e5f098767962af3f6bcfc4826ae11f72f1cd618c8c2ade0a809ea88fc4fca21"}','[]',0,'c3a9f622a8afcfc12e98d86d2bb3d9a6665ab9c02d0a9a50e5bef25d92ef27d2','{"evidence":40,"active":40,"unlabelled":0,"contradictory":0,"likely_mislabelled":0,"duplicates":0,"outliers":0,"empty":0,"competence_groups":2,"thin_classes":0}',1,'clinic/2030-05-02-plan-1.html',X'789C030000000001',X'789C030000000001');
CREATE TABLE seals (
	event INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	CONSTRAINT pk_seals PRIMARY KEY (event, name)
);
INSERT INTO "seals" VALUES(1,'base/1','89659ac64c8494f84ccbdc000817772053e72550f0d318466647865de4636de6');
INSERT INTO "seals" VALUES(1,'definition/1','f748ffbb3703430ea7aea8696c5e75702fd195954d6a624b6fb3bd6920447018');
INSERT INTO "seals" VALUES(1,'batch/1','ef11096ac966e4230937b9e16105bd0e8c71295fd948a4930cefae650e010ca4');
INSERT INTO "seals" VALUES(1,'revision/1/1','443bfd3764fdf82c1d089ce7611c188bdddf9b2e3a99bf4fd67bd81a97664cba');
INSERT INTO "seals" VALUES(1,'cases/1/1','591777101e4ed4c16d21f9d0cecf4af8b77228b0d63961003f7a85a52c2a343f');
INSERT INTO "seals" VALUES(3,'rules/1/1','02a52c333424d6021276d67d41bc9232bd3441df1abe0231c34d84b7f2b69ee3');
INSERT INTO "seals" VALUES(4,'report/clinic/2030-05-02-plan-1.html','217afcc0bb761c1e53c6456d9c80abccf651cdf56ae770c17b31f1b14b6f2110');
INSERT INTO "seals" VALUES(4,'report/clinic/2030-05-02-plan-1.json','03d466f82d9529609a1a49f7f6601e593c126964c2244383f9ade42833c0361d');
INSERT INTO "seals" VALUES(4,'report/clinic/2030-05-02-plan-1.csv','b99707e5c89fe59590c2c56630b210069cd20ab50e573e6298b9e2288faf3ba7');
INSERT INTO "seals" VALUES(4,'survey/1','8723a49b7c356472d78ee0c4e6316893a7448635ecb87826be3b09952ddbbb22');
INSERT INTO "seals" VALUES(4,'run/1','4ade991cf991bb6edfae1abb5844ead1d54238f09716c8d797ac883d5b4b2ee6');
INSERT INTO "seals" VALUES(4,'plan/1','37e87b0edb2b81b5ad0058de7ab216bf1b598e204f6fbfaf0c3ba5de708245ff');
INSERT INTO "seals" VALUES(4,'figures/1','d7088d27dce3bf451b5a4d2684140d2088ebb9b42cee2d3de9ea24bd885b3d9d');
INSERT INTO "seals" VALUES(4,'changes/1','48fe27c184c97f0be4319447df7c0385fb77f07ea06ab1474ee73f1704abf6d1');
INSERT INTO "seals" VALUES(5,'report/clinic/2030-05-02-plan-2.html','1f0205c51fb5d7675263ff67bce151df281890b5146223d3f5219de5e97d82f0');
INSERT INTO "seals" VALUES(5,'report/clinic/2030-05-02-plan-2.json','b14114ea618dbf84a49b7a540b40f114f4a2bf4d7e9926624bec478d17c91c64');
INSERT INTO "seals" VALUES(5,'report/clinic/2030-05-02-plan-2.csv','bac4b98ed2b7651947b1996064dce2610a94a1c45ba6dd917c5d60cfd55b8a77');
INSERT INTO "seals" VALUES(5,'decision/1','df006dfa0ea76f2e89a3d9ae180db457674f8fb79a2696b362ed1e92313266ed');
INSERT INTO "seals" VALUES(5,'plan/2','811cf51086bc3bf9afb3d6d809b8830e58f9bf9581bf27ae1e49193a81ed2ac3');
INSERT INTO "seals" VALUES(5,'figures/2','ce19d70a5effe3e6e8206c0ce4996f95cff30e845530cbe1d0418dbbc966563b');
INSERT INTO "seals" VALUES(5,'changes/2','f36757dee9199a56b8b67dd2276897b017007f912603bc81dae08cd09daacd95');
INSERT INTO "seals" VALUES(5,'revision/1/2','cb0b2cbc61989a81d1307e905f6e3e3c5b77705e2b0694493717cd71ce752b28');
INSERT INTO "seals" VALUES(5,'flags-1/1/2','c47911e401c3fb734d1be7b24dd02ba79f9c69a68c3fbbd9e588d72625d50f3b');
INSERT INTO "seals" VALUES(6,'decision/2','adcc51731995a6ccb854f2fded8ad4d90f7b870da6971e9a5f97602b527cac88');
INSERT INTO "seals" VALUES(6,'revision/1/3','60b6349229b7b6819a6a34a4ae359ae8a0c0c1a131c833175b03d6620be03eb4');
INSERT INTO "seals" VALUES(6,'states/1/3','0f31ffaaa3a4c3ae021706599cf01bc2f4774dc11f5d7a84ef8654e5f193221c');
INSERT INTO "seals" VALUES(7,'revision/1/4','861305d0e09b7c3fed348d4c3f43e61081f5164e633bc9d4769a283a7df3de09');
INSERT INTO "seals" VALUES(7,'cases/1/4','fb74ddcf6198217fb6e13089ceef61b09133c1ba185c226a635d3577995690c1');
INSERT INTO "seals" VALUES(8,'batch/2','dede978cf494e2abbd1f20ccd310b90285e7f233d08e6b7afde38ca6ea4c788c');
INSERT INTO "seals" VALUES(8,'revision/1/5','3c99e3432a4d1128b80fe3373cf5b848a36cf8f8990f9931a0ba21f3a5469587');
INSERT INTO "seals" VALUES(8,'cases/1/5','611565c7773e18f340b41c20462cfa15b354449268a33ea2df7c14a71a8ac514');
INSERT INTO "seals" VALUES(9,'revision/1/6','e4c50cdb213324df6ed53272d91d66b5c8872684350af3fa2661be1a17038b92');
INSERT INTO "seals" VALUES(9,'states/1/6','de04ee842fbb591017cba285ce50a6469003e933fd9b209408cc3c4ba56ff69d');
INSERT INTO "seals" VALUES(10,'batch/3','1ceff91cf3b7b74578acfac37bfc038db9cada2cf56f16fa30a62bde9041df90');
INSERT INTO "seals" VALUES(10,'revision/1/7','0b6924ea5793fd340eefc3cdcd6f587453f5becc83230f61b85536c6b3df0eae');
INSERT INTO "seals" VALUES(10,'cases/1/7','9d3dfd8de82fe90fa79909bab39e105bbc9b258d833da8dddc34d1bcc4e2a06b');
INSERT INTO "seals" VALUES(11,'revision/1/8','2970fbda21a9a0f91f1b6c1c1577361c8626d0fb3d6f9a27298de04af0e6a123');
INSERT INTO "seals" VALUES(11,'states/1/8','07369c085e9a99c780ccfd6fda6f253ecc54fd7ada18f40b06264a42b0e2f3f7');
INSERT INTO "seals" VALUES(12,'tombstone/1','ae2a4a1d22f01e792eafc3d34ae9904aed0cda56c63eeebf68758a141d8fea0b');
INSERT INTO "seals" VALUES(12,'rules/1/1','35b131fe3b4e5104c6a689cb894a8c4ed2dc0fa7af8a482fd217b5b213e4b9a2');
INSERT INTO "seals" VALUES(12,'revision/1/9','fb8ba33d3b35546d48f23d602d50bf5ca91f271f2edd7c460e2001aaa02aca7e');
INSERT INTO "seals" VALUES(12,'states/1/9','f8479be5b030af91cfef90b340eb4c56851893bb2fa7f5ccba0cb68927860be3');
CREATE TABLE sign_ins (
	digest VARCHAR NOT NULL, 
	account VARCHAR NOT NULL, 
	expires DATETIME NOT NULL, 
	CONSTRAINT pk_sign_ins PRIMARY KEY (digest), 
	CONSTRAINT fk_sign_ins_account FOREIGN KEY(account) REFERENCES accounts (name)
);
CREATE TABLE source_states (
	base_id INTEGER NOT NULL, 
	read_at DATETIME NOT NULL, 
	changed_at DATETIME NOT NULL, 
	seen BLOB NOT NULL, 
	missing BLOB NOT NULL, 
	CONSTRAINT pk_source_states PRIMARY KEY (base_id), 
	CONSTRAINT fk_source_states_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
CREATE TABLE surveys (
	id INTEGER NOT NULL, 
	survey VARCHAR NOT NULL, 
	standing VARCHAR, 
	CONSTRAINT pk_surveys PRIMARY KEY (id)
);
INSERT INTO "surveys" VALUES(1,'{"clusters":[{"label":"flu","size":20,"pivots":1,"support":9,"auxiliary":10,"misclustered":0},{"label":"cold","size":20,"pivots":1,"support":9,"auxiliary":10,"misclustered":0}],"paper":{"cases":40,"misclustered":0,"error_percent":0.0,"spread":0.071792752,"build_seconds":0.0020127329989918508},"picture":{"x":[0.82,-0.84,0.7,0.71,-1.0,0.71,-1.0,0.74,-0.97,0.75,0.78,-0.92,0.79,0.8,0.81,0.81,-0.87,-0.86,0.86,-0.85,-0.83,-0.83,0.89,0.89,-0.82,-0.81,-0.81,0.91,0.91,-0.8,-0.78,-0.78,-0.76,-0.76,0.96,0.96,-0.74,0.97,0.98,-0.72],"y":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"cluster":[0,1,0,0,1,0,1,0,1,0,0,1,0,0,0,0,1,1,0,1,1,1,0,0,1,1,1,0,0,1,1,1,1,1,0,0,1,0,0,1],"role":["pivot","pivot","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","support","auxiliary","support","support","support","support","support","support","support","support","support","support","support","support","support","support","support","support","auxiliary","support","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary","auxiliary"],"removed":[true,true,false,false,true,false,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,true,false,true,true,true,true,true,false,true,true,false]},"health":{"counts":{"evidence":40,"active":40,"unlabelled":0,"contradictory":0,"likely_mislabelled":0,"duplicates":0,"outliers":0,"empty":0,"competence_groups":2,"thin_classes":0},"contradictions":[],"suspects":[],"duplicates":[],"outliers":[],"empty":[],"largest_groups":[20,20],"thin_classes":[],"reach_bound":32},"symptoms":[{"column":"temp","equals":null,"one_of":null,"above":37.5,"below":null,"at_least":null,"at_most":null,"outside":null}],"symptoms_inferred":true,"notes":[]}',NULL);
CREATE TABLE tokens (
	id INTEGER NOT NULL, 
	account VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	issued DATETIME NOT NULL, 
	expires DATETIME, 
	CONSTRAINT pk_tokens PRIMARY KEY (id), 
	CONSTRAINT fk_tokens_account FOREIGN KEY(account) REFERENCES accounts (name), 
	CONSTRAINT uq_tokens_digest UNIQUE (digest)
);
CREATE TABLE tombstones (
	id INTEGER NOT NULL, 
	base_id INTEGER NOT NULL, 
	digest VARCHAR NOT NULL, 
	CONSTRAINT pk_tombstones PRIMARY KEY (id), 
	CONSTRAINT fk_tombstones_base_id FOREIGN KEY(base_id) REFERENCES bases (id)
);
INSERT INTO "tombstones" VALUES(1,1,'e20e681a24b306d90c3de6d91f564ca779f3fe60254833be04aca08e87abbe73');
CREATE INDEX ix_events_base ON events (base);
CREATE INDEX ix_seals_name ON seals (name);
CREATE INDEX ix_definitions_base_id ON definitions (base_id);
CREATE INDEX ix_batches_base_id ON batches (base_id);
CREATE INDEX ix_tombstones_base_id ON tombstones (base_id);
CREATE INDEX ix_case_uses_base_id ON case_uses (base_id);
CREATE INDEX ix_case_uses_query ON case_uses ("query");
CREATE INDEX ix_runs_base_id ON runs (base_id);
CREATE INDEX ix_plans_base_id ON plans (base_id);
COMMIT;
