// These examples are a module of their own, so that they can use nothing but decant's public API.
module example.com/outside

go 1.26

require github.com/decantdb/decant v0.0.0

replace github.com/decantdb/decant => ../
