package zone

// fixedAbbreviation looks up a lower-case abbreviation of PostgreSQL's default
// set that has one meaning.
func fixedAbbreviation(name string) (offset int32, ok bool) {
	const minute, hour = 60, 3600
	switch name {
	case "hst", "taht":
		return -10 * hour, true
	case "mart":
		return -9*hour - 30*minute, true
	case "akst", "gamt":
		return -9 * hour, true
	case "akdt", "pst":
		return -8 * hour, true
	case "mst", "pdt":
		return -7 * hour, true
	case "cst", "galt", "mdt":
		return -6 * hour, true
	case "act", "cdt", "cot", "est", "pet":
		return -5 * hour, true
	case "amt", "ast", "bot", "edt":
		return -4 * hour, true
	case "nft", "nst":
		return -3*hour - 30*minute, true
	case "adt", "bra", "brt", "clst", "gft", "pmst", "pyst", "uyt", "wgt":
		return -3 * hour, true
	case "ndt":
		return -2*hour - 30*minute, true
	case "brst", "fnt", "pmdt", "uyst", "wgst":
		return -2 * hour, true
	case "azot", "egt", "fnst":
		return -1 * hour, true
	case "azost", "egst", "gmt", "uct", "ut", "utc", "wet", "z", "zulu":
		return 0, true
	case "bst", "cet", "met", "mez", "wat", "wetdst":
		return 1 * hour, true
	case "bdst", "cest", "cetdst", "eet", "ist", "mest", "mesz", "metdst", "sast":
		return 2 * hour, true
	case "eat", "eest", "eetdst", "fet", "idt":
		return 3 * hour, true
	case "irt":
		return 3*hour + 30*minute, true
	case "msd", "mut", "ret", "sct":
		return 4 * hour, true
	case "aft":
		return 4*hour + 30*minute, true
	case "must", "mvt", "pkt", "tft", "tjt", "uzt":
		return 5 * hour, true
	case "npt":
		return 5*hour + 45*minute, true
	case "almt", "bdt", "btt", "kgst", "pkst", "uzst", "xjt", "yekst":
		return 6 * hour, true
	case "mmt":
		return 6*hour + 30*minute, true
	case "almst", "cxt", "ict", "wast":
		return 7 * hour, true
	case "awst", "bnt", "bort", "cct", "hkt", "myt", "pht", "wadt":
		return 8 * hour, true
	case "acwst":
		return 8*hour + 45*minute, true
	case "awsst", "jayt", "jst", "kst", "pwt", "ulast", "wdt":
		return 9 * hour, true
	case "acst", "cast":
		return 9*hour + 30*minute, true
	case "aest", "chut", "ddut", "kdt", "ligt", "mpt", "pgt", "trut", "yapt":
		return 10 * hour, true
	case "acdt", "acsst", "cadt", "lhst", "sadt":
		return 10*hour + 30*minute, true
	case "aedt", "aesst", "pont", "vut":
		return 11 * hour, true
	case "fjt", "gilt", "mht", "nzst", "nzt", "tvt", "wakt", "wft":
		return 12 * hour, true
	case "chast":
		return 12*hour + 45*minute, true
	case "fjst", "nzdt", "tot":
		return 13 * hour, true
	case "chadt":
		return 13*hour + 45*minute, true
	}
	return 0, false
}

// changingAbbreviation returns the zone whose history gives the meaning of a
// lower-case abbreviation, or "".
func changingAbbreviation(name string) string {
	switch name {
	case "arst", "art":
		return "America/Argentina/Buenos_Aires"
	case "pyt":
		return "America/Asuncion"
	case "vet":
		return "America/Caracas"
	case "gyt":
		return "America/Guyana"
	case "clt":
		return "America/Santiago"
	case "davt":
		return "Antarctica/Davis"
	case "mawt":
		return "Antarctica/Mawson"
	case "anast", "anat":
		return "Asia/Anadyr"
	case "tmt":
		return "Asia/Ashgabat"
	case "azst", "azt":
		return "Asia/Baku"
	case "kgt":
		return "Asia/Bishkek"
	case "lkt":
		return "Asia/Colombo"
	case "irkst", "irkt":
		return "Asia/Irkutsk"
	case "petst", "pett":
		return "Asia/Kamchatka"
	case "krast", "krat":
		return "Asia/Krasnoyarsk"
	case "magst", "magt":
		return "Asia/Magadan"
	case "novst", "novt":
		return "Asia/Novosibirsk"
	case "omsst", "omst":
		return "Asia/Omsk"
	case "sgt":
		return "Asia/Singapore"
	case "gest", "get":
		return "Asia/Tbilisi"
	case "ulat":
		return "Asia/Ulaanbaatar"
	case "vlast", "vlat":
		return "Asia/Vladivostok"
	case "yakst", "yakt":
		return "Asia/Yakutsk"
	case "yekt":
		return "Asia/Yekaterinburg"
	case "amst":
		return "Asia/Yerevan"
	case "fkst", "fkt":
		return "Atlantic/Stanley"
	case "lhdt":
		return "Australia/Lord_Howe"
	case "msk":
		return "Europe/Moscow"
	case "volt":
		return "Europe/Volgograd"
	case "iot":
		return "Indian/Chagos"
	case "easst", "east":
		return "Pacific/Easter"
	case "tkt":
		return "Pacific/Fakaofo"
	case "lint":
		return "Pacific/Kiritimati"
	case "kost":
		return "Pacific/Kosrae"
	case "nut":
		return "Pacific/Niue"
	case "ckt":
		return "Pacific/Rarotonga"
	}
	return ""
}
