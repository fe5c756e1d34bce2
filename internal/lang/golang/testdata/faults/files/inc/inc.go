// Package inc uses files in C code.
package inc

/*
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int firstByte(void) {
	FILE *f = fopen("data.txt", "r");
	if (!f) return -1;
	int c = fgetc(f);
	fclose(f);
	return c;
}

static int moveAndAppend(void) {
	if (mkdir("made", 0700) || rename("data.txt", "made/data.txt") || chmod("made/data.txt", 0600)) return -1;
	FILE *f = fopen("made/data.txt", "a");
	return !f || fputs("!", f) < 0 || fclose(f);
}

static int touch(void) { return system("touch touched"); }
*/
import "C"

func firstByte() int     { return int(C.firstByte()) }
func moveAndAppend() int { return int(C.moveAndAppend()) }
func touch() int         { return int(C.touch()) }
