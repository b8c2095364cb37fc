package plan

type narrowing struct{}
