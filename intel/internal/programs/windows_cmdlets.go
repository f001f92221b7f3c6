package programs

var cmdletTools []tool
