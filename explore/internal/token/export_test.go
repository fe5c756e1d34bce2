package token

// WithChecksum makes a token of any bytes.
func WithChecksum(data []byte) string { return encodeWithChecksum(data[:len(data):len(data)]) }

// Payload returns the bytes that a token was made of.
func Payload(token string) []byte {
	data, _ := removeChecksum(token[len(tokenPrefix):])
	return data
}
