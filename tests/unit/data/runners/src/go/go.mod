module ops
go 1.19
