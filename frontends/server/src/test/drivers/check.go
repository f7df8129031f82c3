// Drives a server through gocql, with token awareness. The argument is its port on the loopback address.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocql/gocql"
)

const rows = 25

func main() {
	log.SetFlags(log.Lshortfile)
	_, err := connect("", "barley")
	check(err != nil && strings.Contains(err.Error(), "password is wrong"), err)

	admin, err := connect("", "sesame")
	must(err)
	defer admin.Close()
	for keyspace, replication := range map[string]string{
		"simple":    "'class': 'SimpleStrategy', 'replication_factor': 3",
		"expanded":  "'class': 'NetworkTopologyStrategy', 'replication_factor': 3",
		"elsewhere": "'class': 'NetworkTopologyStrategy', 'east': 3, 'west': 2",
	} {
		must(admin.Query("CREATE KEYSPACE " + keyspace + " WITH replication = {" + replication + "}").Exec())
		checkStatements(keyspace)
	}
	checkAlter(admin)
	fmt.Println("all checks passed")
}

func connect(keyspace, password string) (*gocql.Session, error) {
	port, err := strconv.Atoi(os.Args[1])
	must(err)
	cluster := gocql.NewCluster("127.0.0.1")
	cluster.Port = port
	cluster.Keyspace = keyspace
	cluster.Timeout = 30 * time.Second
	cluster.ConnectTimeout = 30 * time.Second
	cluster.Authenticator = gocql.PasswordAuthenticator{Username: "ann", Password: password}
	cluster.PoolConfig.HostSelectionPolicy = gocql.TokenAwareHostPolicy(gocql.DCAwareRoundRobinPolicy("datacenter1"))
	return cluster.CreateSession()
}

func checkStatements(keyspace string) {
	session, err := connect(keyspace, "sesame")
	must(err)
	defer session.Close()
	must(session.Query("CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))").Exec())
	batch := session.NewBatch(gocql.LoggedBatch)
	for c := 0; c < rows; c++ {
		batch.Query("INSERT INTO t (k, c, v) VALUES (?, ?, ?)", 1, c, "value")
	}
	must(session.ExecuteBatch(batch))

	query := session.Query("SELECT c FROM t WHERE k = ?", 1).PageSize(10)
	key, err := query.GetRoutingKey()
	check(err == nil && bytes.Equal(key, []byte{0, 0, 0, 1}), key, err)
	all, err := query.Iter().SliceMap()
	check(err == nil && len(all) == rows, all, err)

	found := map[string]interface{}{}
	applied, err := session.Query("INSERT INTO t (k, c) VALUES (?, ?) IF NOT EXISTS", 1, 1).MapScanCAS(found)
	check(err == nil && !applied && found["v"] == "value", found, err)

	var value string
	var trace strings.Builder
	one := gocql.NamedValue("n", 1)
	query = session.Query("SELECT v FROM t WHERE k = :n AND c = :n", one, one)
	must(query.Trace(gocql.NewTraceWriter(session, &trace)).Scan(&value))
	check(value == "value" && strings.Contains(trace.String(), "Read 1 rows"), value, trace.String())
}

// Each new column sorts before v, so a reader with the old metadata would find a null in its place.
func checkAlter(admin *gocql.Session) {
	var columns int32 = 3
	var done int32
	var readers sync.WaitGroup
	for i := 0; i < 2; i++ {
		session, err := connect("simple", "sesame")
		must(err)
		defer session.Close()
		for j := 0; j < 8; j++ {
			readers.Add(1)
			go func() {
				defer readers.Done()
				for last := false; !last; {
					last = atomic.LoadInt32(&done) == 1
					least := int(atomic.LoadInt32(&columns))
					all, err := session.Query("SELECT * FROM t WHERE k = ? LIMIT 2", 1).Iter().SliceMap()
					check(err == nil && len(all) == 2, all, err)
					check(len(all[1]) >= least && all[1]["c"] == 1 && all[1]["v"] == "value", all)
				}
			}()
		}
	}
	for i := 0; i < 20; i++ {
		must(admin.Query(fmt.Sprintf("ALTER TABLE simple.t ADD a%d int", i)).Exec())
		atomic.AddInt32(&columns, 1)
	}
	atomic.StoreInt32(&done, 1)
	readers.Wait()
}

func must(err error) {
	if err != nil {
		log.Output(2, err.Error())
		os.Exit(1)
	}
}

func check(holds bool, seen ...interface{}) {
	if !holds {
		log.Output(2, fmt.Sprintln(seen...))
		os.Exit(1)
	}
}
