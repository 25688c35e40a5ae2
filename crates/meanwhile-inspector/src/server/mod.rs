//! The server's thread, and the limits on its clients.

mod gate;
mod response;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use crate::link::Request;
use gate::Gate;
use routes::Routes;

const MOST_CONNECTIONS: usize = 32;
/// It has room for cookies, which a browser sends here from anything else that it has met on loopback.
const MOST_HEADER_BYTES: usize = 32 << 10;
const TIME_FOR_HEADERS: Duration = Duration::from_secs(5);
/// A connection serves one request, so this also ends a client that does not read its answer.
const TIME_FOR_CONNECTION: Duration = Duration::from_secs(30);

/// Dropping it closes the port and every connection.
pub(crate) struct Server {
    address: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Also gives the requests that the game is to answer.
    pub(crate) fn start(port: u16, title: String) -> io::Result<(Self, Receiver<Request>)> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let token = format!("{:032x}", random()?);
        let address = format!("http://127.0.0.1:{port}/?token={token}");
        let (game, requests) = sync_channel(MOST_CONNECTIONS);
        let routes = Arc::new(Routes { gate: Gate { port, token }, title, game });

        let (stop, stopped) = oneshot::channel();
        let (tell, told) = sync_channel(1);
        // The runtime is made and dropped over there, as the game's thread may be in a runtime of its own.
        let thread = thread::Builder::new().name("inspector".to_owned()).spawn(move || {
            let started = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let started = started.and_then(|runtime| {
                let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
                runtime.spawn(accept(listener, routes));
                Ok(runtime)
            });
            match started {
                Ok(runtime) => {
                    _ = tell.send(Ok(()));
                    _ = runtime.block_on(stopped);
                }
                Err(why) => _ = tell.send(Err(why)),
            }
        })?;
        told.recv().map_err(io::Error::other)??;
        Ok((Self { address, running: Some((stop, thread)) }, requests))
    }

    pub(crate) fn address(&self) -> &str {
        &self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // So that the port is free for the game's next scheduler. The thread waits for no client.
            _ = thread.join();
        }
    }
}

pub(crate) fn random() -> io::Result<u128> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|why| io::Error::other(why.to_string()))?;
    Ok(u128::from_le_bytes(bytes))
}

async fn accept(listener: TcpListener, routes: Arc<Routes>) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Being out of file descriptors must not make this spin.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        if let Ok(place) = places.clone().try_acquire_owned() {
            let routes = routes.clone();
            tokio::spawn(async move {
                _ = timeout(TIME_FOR_CONNECTION, converse(stream, &routes)).await;
                drop(place);
            });
        }
    }
}

async fn converse(stream: TcpStream, routes: &Routes) -> hyper::Result<()> {
    _ = stream.set_nodelay(true);
    let service =
        service_fn(|request| async move { Ok::<_, Infallible>(routes.answer(request).await) });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(TIME_FOR_HEADERS)
        .max_buf_size(MOST_HEADER_BYTES)
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), service);
    connection.await
}
