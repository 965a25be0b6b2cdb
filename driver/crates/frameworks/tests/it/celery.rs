use crate::app::check;

#[test]
fn a_task_runs_for_whoever_delays_it_or_sends_its_name() {
    check(
        r#"//- shop/tasks.py
from celery import Celery, shared_task
app = Celery()
@shared_task
def mail(id): pass
@app.task(name="books.close", bind=True)
def close(self): pass
class Timer:
    def delay(self): pass
//- shop/views.py
from .tasks import Timer, app, close, mail
def order(): mail.delay(1)
def later(): close.apply_async(countdown=5)
def by_name(): app.send_task("books.close")
def by_place(): app.send_task("shop.tasks.mail")
def other(): Timer().delay()"#,
        "order -job-> mail \n later -job-> close \n by_name -job-> close \n by_place -job-> mail",
    );
}
