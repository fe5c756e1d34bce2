package rpc

import (
	"context"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	pb "google.golang.org/grpc/health/grpc_health_v1"
)

type unlocked struct {
	pb.UnimplementedHealthServer
	calls int
}

func (u *unlocked) Check(context.Context, *pb.HealthCheckRequest) (*pb.HealthCheckResponse, error) {
	u.calls++
	return &pb.HealthCheckResponse{}, nil
}

// connect serves a service until the test ends.
func connect(t *testing.T, service pb.HealthServer) pb.HealthClient {
	listener, err := net.Listen("tcp", "localhost:0")
	require.NoError(t, err)
	server := grpc.NewServer()
	pb.RegisterHealthServer(server, service)
	go server.Serve(listener)
	t.Cleanup(server.GracefulStop)
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return pb.NewHealthClient(conn)
}

func TestBuggyRace(t *testing.T) {
	client := connect(t, new(unlocked))
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() { client.Check(t.Context(), &pb.HealthCheckRequest{}) })
	}
	group.Wait()
}
