package token

// WithChecksum makes a token of any bytes.
func WithChecksum(data []byte) string {
	return encodeWithChecksum(1+len(data)%Version, data[:len(data):len(data)])
}

// Payload returns the bytes that a token was made of.
func Payload(token string) []byte {
	data, _ := removeChecksum(1, token[len(prefix(1)):])
	return data
}
