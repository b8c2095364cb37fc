package catalog

// Ties are what a target holds around its tables, and would lose or be hindered by if they were dropped.
type Ties struct {
	// ByName means that a view finds its tables by name when it runs, and so outlives them.
	ByName bool
	// Links are the dependencies that Object.Needs does not show.
	Links []Link
	// Access has an entry for each table, sequence and object whose privileges matter.
	Access map[Ref]*Access
	// Defaults are the others who may get privileges on what this user creates, as native SQL.
	Defaults []string
}

// A Link is something that relies on a table, sequence or object.
type Link struct {
	// What names it for people, and Table is the table that it is part of, if any.
	What  string
	Table Name
	To    Ref
}

// Access says who may do what with an object. Users and privileges are native SQL.
type Access struct {
	// Denied is why this user cannot put another object in its place.
	Denied string
	Owner  string
	// Foreign means that the owner is another user.
	Foreign bool
	// Listed means that Grants stand in the place of the privileges that a new object has.
	Listed bool
	Grants []Grant
}

// A Grant gives privileges on an object, or on one of its columns.
type Grant struct {
	To         string
	Privileges []string
	Column     string
	// Passable means that they may be granted on.
	Passable bool
}
