// Package token reads and writes a failing schedule, as a token and as a replay file.
package token

import (
	"bytes"
	"compress/flate"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A Schedule is the choices of a failing run, and what they are choices of.
type Schedule struct {
	Version         int
	Program, Entry  string
	Params          map[string]string
	FIFO, AnyTimers bool
	Stalls          bool
	AssertionStall  time.Duration // the length of the stall, if the failure is an assertion that has one
	Variation       model.Variation
	Kind            string // of the violation
	Choices         []model.Choice
	Loop            int    // how many of the last choices repeat for ever
	Marks           []byte // for each of the first steps, its [MarkOf]

	File string // the file that a check has read it from, which is no part of the token
}

// MarkOf returns a hash of what a step did. Only if a schedule no longer fails as it did are marks looked at,
// to tell where the program has changed. In code on disk a new closure renames the others, so names are left out.
func (s *Schedule) MarkOf(step model.Step) byte {
	if s.Version >= CodeVersion {
		return byte(hash.String(step.Text))
	}
	return byte(hash.String(step.Name + " " + step.Text))
}

// A token is a prefix with the version, and then in base 32: a byte of flags, the packed schedule,
// deflated if that is shorter, and a CRC-32 of both. The packed schedule has:
//
//   - the program, its entry and its parameters, and the length of the loop;
//   - a mark for each step, from version 2 only for the first 32; a replay file holds the others;
//   - from version 2, whether there are stalls, and the variation: the hash seed, processors, phase
//     and date, and the scheduling points that were learned;
//   - in version 3, the length of an assertion's stall;
//   - each step's actor and picks.
const tokenFamily = "rv"

// A token has the lowest version that holds its schedule. Programs on package sim use version 1.
const (
	CodeVersion  = 2 // adds stalls and variations
	StallVersion = 3 // adds AssertionStall
	Version      = StallVersion
)

// maxMarks is how many marks a token of version 2 has at most, as they do not compress.
const maxMarks = 32

func prefix(version int) string { return tokenFamily + strconv.Itoa(version) }

func tokenEncoding() *base32.Encoding {
	return base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)
}

// The bits of a token's first byte. The kind of violation is above them.
const (
	tokenDeflated = 1 << iota
	tokenFIFO
	tokenAnyTimers
	tokenFlags = iota
)

// tokenKinds returns the kinds of violation, in the order of their numbers in a token.
func tokenKinds() []string {
	return []string{"failed", "deadlock", "invariant", "liveness", "unreachable", "race"}
}

// Token returns the schedule as one word that is safe to paste into a shell.
func (s *Schedule) Token() string {
	head := byte(slices.Index(tokenKinds(), s.Kind)) << tokenFlags
	if s.FIFO {
		head |= tokenFIFO
	}
	if s.AnyTimers {
		head |= tokenAnyTimers
	}
	body := s.pack()
	var deflated bytes.Buffer
	w, _ := flate.NewWriter(&deflated, flate.BestCompression) // fails only for a bad level
	_, _ = w.Write(body)
	_ = w.Close()
	if deflated.Len() < len(body) {
		head, body = head|tokenDeflated, deflated.Bytes()
	}
	return encodeWithChecksum(s.Version, append([]byte{head}, body...))
}

func encodeWithChecksum(version int, data []byte) string {
	return prefix(version) + tokenEncoding().EncodeToString(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

// removeChecksum reads what follows the prefix, and reports whether it is just as encodeWithChecksum wrote it.
func removeChecksum(version int, rest string) (data []byte, intact bool) {
	data, _ = tokenEncoding().DecodeString(rest)
	data = data[:max(len(data)-crc32.Size, 0)]
	return data, len(data) > 0 && encodeWithChecksum(version, data) == prefix(version)+rest
}

var errDamagedToken = errors.New("the replay token is damaged: part of it is missing or changed")

func parseToken(token string) (*Schedule, error) {
	token = strings.ToLower(strings.Join(strings.Fields(token), "")) // a terminal may have wrapped it
	rest, ours := strings.CutPrefix(token, tokenFamily)
	if !ours || rest == "" || rest[0] < '1' || rest[0] > '9' {
		return nil, errors.New("neither a replay file nor a replay token, which starts with rv and a digit")
	}
	version := int(rest[0] - '0')
	if version > Version {
		return nil, errors.New("the replay token is from a newer ravel")
	}
	data, intact := removeChecksum(version, rest[1:])
	if !intact {
		return nil, errDamagedToken
	}
	var err error
	head, body := data[0], data[1:]
	if head&tokenDeflated != 0 {
		body, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(body)), maxBytes))
	}
	s, whole := unpack(version, body)
	if err != nil || !whole || int(head>>tokenFlags) >= len(tokenKinds()) {
		return nil, errDamagedToken
	}
	s.Kind, s.FIFO, s.AnyTimers = tokenKinds()[head>>tokenFlags], head&tokenFIFO != 0, head&tokenAnyTimers != 0
	return s, nil
}
